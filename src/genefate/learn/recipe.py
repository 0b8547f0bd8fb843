"""A protocol as data: a TOML file of options, each explained in `recipes/default.toml`."""

import itertools
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from importlib.resources import files
from pathlib import Path
from typing import Any

from genefate.formats.text import read_text
from genefate.learn.learners.catalogue import LEARNERS, default_settings
from genefate.learn.selection import SELECTORS
from genefate.run.errors import AnyPath, InputError, some

FORMAT_VERSION = 1

_MOST_GRID_POINTS = 1000
_CHOICES = {
    "scaling": ("robust", "standard", "range"),
    "impute": ("median", "mean"),
    "transforms": ("NT", "MT", "BT"),
    "selector": ("none", *SELECTORS),
    "learner": tuple(LEARNERS),
    "threshold": ("mcc", "f1"),
}
_RANGES: dict[str, tuple[float, float]] = {
    "max_correlation": (0.01, 1),
    "sizes": (1, 10**6),
    "components": (0, 1000),
    "balanced_sets": (0, 1000),
    "inner_folds": (2, 20),
    "tuning_sets": (1, 100),
    "threshold": (0, 1),
    "folds": (2, 100),
    "repeats": (0, 100),
    "test_share": (0, 0.5),
    "bootstraps": (0, 100_000),
    "refits": (0, 1000),
    "learning_curve": (0.01, 0.95),
    "curve_draws": (1, 100),
    "sensitivity": (0, 1000),
    # The learners' settings.
    "cost": (1e-9, 1e6),
    "gamma": (1e-9, 1e6),
    "penalty": (1e-3, 1e6),
    "l1_share": (0, 1),
    "units": (1, 1000),
    "decay": (0, 1e6),
    "centres": (1, 10_000),
    "trees": (1, 10_000),
    "depth": (1, 64),
    "leaves": (2, 10_000),
    "leaf_rows": (1, 10**6),
    "feature_share": (0, 1),
    "learning_rate": (1e-6, 1),
    "confidence": (1e-3, 0.5),
    "rules": (1, 1000),
    "bins": (2, 64),
}
_LISTS = {"sizes": 1, "learning_curve": 0.5}
# What a compared variant cannot change, as it shares the recipe's folds and analyses.
_SHARED = (
    *("folds", "repeats", "test_share", "bootstraps", "refits"),
    *("learning_curve", "curve_draws", "sensitivity", "compare"),
)


@dataclass(frozen=True)
class Recipe:
    name: str = "default"
    scaling: str = "robust"
    impute: str = "median"
    flag_unknown: bool = True
    drop_near_constant: bool = False
    max_correlation: float = 1.0
    transforms: str = "NT"
    selector: str = "none"
    sizes: tuple[int, ...] = ()
    components: int = 0
    learner: str = "ensemble"
    settings: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)
    balanced_sets: int = 0
    inner_folds: int = 5
    tuning_sets: int = 1
    threshold: str | float = "mcc"
    folds: int = 5
    repeats: int = 0
    test_share: float = 0.0
    bootstraps: int = 1000
    refits: int = 0
    learning_curve: tuple[float, ...] = ()
    curve_draws: int = 3
    sensitivity: int = 0
    compare: tuple[Mapping[str, Any], ...] = ()

    @property
    def grid(self) -> list[dict[str, Any]]:
        """Every combination of the learner's settings."""
        points = itertools.product(*self.settings.values())
        return [dict(zip(self.settings, point, strict=True)) for point in points]

    @property
    def variants(self) -> list["Recipe"]:
        """The recipes to compare with this one: each is this one with some options changed."""
        alone = replace(self, compare=())
        return [alone.changed({"name": _describe(change), **change}) for change in self.compare]

    def changed(self, changes: Mapping[str, Any]) -> "Recipe":
        """With some options replaced. Another learner does not inherit this one's settings."""
        options = {key: _option(key, value) for key, value in changes.items() if key != "settings"}
        recipe = replace(self, **options)
        given = changes.get("settings", {})
        if not isinstance(given, Mapping):
            raise InputError("settings is not a table", "Write it as settings = { cost = 1.0 }")
        inherited = self.settings if recipe.learner == self.learner else {}
        own = {key: _setting(recipe.learner, key, value) for key, value in given.items()}
        recipe = replace(recipe, settings={**inherited, **own})
        _check_together(recipe)
        return recipe


def recipe_names() -> list[str]:
    return sorted(Path(file.name).stem for file in (files("genefate.learn") / "recipes").iterdir())


def recipe_text(name: str) -> str:
    """A built-in recipe as it is written, to copy and edit."""
    if name.lower() not in recipe_names():
        remedy = f"Choose from {', '.join(recipe_names())}, or give the path of a .toml file"
        raise InputError(f"there is no recipe {name!r}", remedy)
    return (files("genefate.learn") / "recipes" / f"{name.lower()}.toml").read_text("utf-8")


def load_recipe(recipe: Recipe | AnyPath | None) -> Recipe:
    """A recipe by its built-in name or the path of its file; None is the default."""
    if recipe is None or isinstance(recipe, Recipe):
        return recipe or Recipe()
    path = Path(recipe)
    is_file = str(recipe).lower() not in recipe_names() and bool(path.suffix or path.exists())
    text = read_text(path) if is_file else recipe_text(str(recipe))
    try:
        options = tomllib.loads(text)
        if options.pop("format_version", FORMAT_VERSION) != FORMAT_VERSION:
            raise InputError("the recipe is for another version of genefate", "Upgrade genefate")
        return Recipe(path.stem if is_file else path.stem.lower()).changed(options)
    except tomllib.TOMLDecodeError as error:
        remedy = "Start from what `genefate train --show-recipe default` prints"
        raise InputError(f"this is not valid TOML: {error}", remedy, path=path) from error
    except InputError as error:
        key = re.search(rf"^\s*{re.escape(error.problem.split()[0])}\s*=", text, re.MULTILINE)
        line = text.count("\n", 0, key.end()) + 1 if key else None
        raise InputError(error.problem, error.remedy, path=path, line=line) from error


def _option(key: str, value: Any) -> Any:
    names = [option.name for option in fields(Recipe)]
    if key not in names:
        raise InputError(f"{key} is not an option of a recipe", f"Choose from {', '.join(names)}")
    if key == "compare":
        changes = [{"learner": one} if isinstance(one, str) else one for one in _listed(value)]
        if not all(isinstance(change, Mapping) for change in changes):
            raise InputError(f"compare is {value!r}", "List learners' names, or tables of options")
        if fixed := [key for change in changes for key in change if key in _SHARED]:
            raise InputError(f"compare changes {fixed[0]}", "Set that for the whole recipe")
        return tuple(changes)
    if key in _LISTS:
        return tuple(sorted({_value(key, one, _LISTS[key]) for one in _listed(value)}))
    is_level = key == "threshold" and not isinstance(value, str)
    return _value(key, value, 0.5 if is_level else getattr(Recipe, key))


def _setting(learner: str, key: str, value: Any) -> tuple[Any, ...]:
    defaults = default_settings(learner)
    if key not in defaults:
        remedy = f"Choose from {', '.join(defaults)}" if defaults else "It takes none"
        raise InputError(f"{key} is not a setting of {learner}", remedy)
    if not _listed(value):
        raise InputError(f"{key} is an empty list", "Give one value, or several to choose among")
    return tuple(_value(key, one, defaults[key]) for one in _listed(value))


def _value(key: str, value: Any, example: Any) -> Any:
    """The value, if it is of the example's kind and among those that the key allows."""
    if isinstance(example, bool):
        if isinstance(value, bool):
            return value
        remedy = "Write true or false"
    elif isinstance(example, str):
        if key not in _CHOICES:
            return str(value)
        spellings = {choice.lower(): choice for choice in _CHOICES[key]}
        if (spelling := str(value).lower().replace("-", "_")) in spellings:
            return spellings[spelling]
        remedy = f"Choose from {', '.join(_CHOICES[key])}"
    else:
        (least, most), whole = _RANGES[key], isinstance(example, int)
        if type(value) in ((int,) if whole else (int, float)) and least <= value <= most:
            return type(example)(value)
        remedy = f"Give a {'whole ' * whole}number from {least:g} to {most:,.10g}"
    raise InputError(f"{key} is {value!r}", remedy)


def _check_together(recipe: Recipe) -> None:
    if recipe.selector != "none" and not recipe.sizes:
        raise InputError("selector is set without sizes", "Say how many to keep: sizes = [200]")
    points = max(1, len(recipe.sizes))
    for values in recipe.settings.values():
        points *= len(values)
    if points > _MOST_GRID_POINTS:
        problem = f"settings and sizes make {points:,} combinations"
        raise InputError(problem, f"List fewer: at most {_MOST_GRID_POINTS:,} are tried")
    names = [variant.name for variant in recipe.variants]
    if twice := {name for name in names if names.count(name) > 1}:
        raise InputError(f"compare lists {some(sorted(twice))} twice", "Give each its own name")


def _describe(change: Mapping[str, Any]) -> str:
    return ", ".join(
        str(value) if key == "learner" else f"{key} {value}"
        for key, value in change.items()
        if key != "settings" or "learner" not in change
    )


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]
