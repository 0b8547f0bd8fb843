"""A protocol as data."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    name: str = "default"
    folds: int = 5
    repeats: int = 0
    bootstraps: int = 1000


def load_recipe(recipe: "Recipe | str | None") -> Recipe:
    return recipe if isinstance(recipe, Recipe) else Recipe()
