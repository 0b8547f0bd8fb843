import tomllib
from dataclasses import fields

import pytest

from genefate import InputError
from genefate.learn.learners.catalogue import LEARNERS, default_settings
from genefate.learn.recipe import Recipe, load_recipe, recipe_names, recipe_text


def test_the_printed_default_is_the_default_and_shows_every_option():
    assert load_recipe("default") == Recipe()
    shown = set(tomllib.loads(recipe_text("default")))
    assert {field.name for field in fields(Recipe)} - shown == {"name"}


@pytest.mark.parametrize("name", recipe_names())
def test_a_printed_recipe_loads_as_itself(name, command, write):
    copy = write(f"{name}.toml", command("train", "--show-recipe", name).stdout)
    assert load_recipe(copy) == load_recipe(name)


@pytest.mark.parametrize("learner", LEARNERS)
def test_every_setting_can_be_set(learner):
    settings = default_settings(learner)
    assert Recipe().changed({"learner": learner, "settings": settings}).grid == [settings]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("folds = 5\nfodls = 3", "line 2: fodls is not an option"),
        ('learner = "svm"', "Choose from ensemble, linear_svm"),
        ("folds = 1", "whole number from 2 to 100"),
        ("flag_unknown = 1", "true or false"),
        ('learner = "ridge"\n[settings]\ncost = 1', "line 3: cost is not a setting of ridge"),
        ('selector = "consensus"', "without sizes"),
        ("compare = [{ folds = 3 }]", "compare changes folds"),
        ('compare = ["ridge", "ridge"]', "twice"),
        ('compare = ["nonesuch"]', "learner is 'nonesuch'"),
        ("folds = ", "not valid TOML"),
        ("format_version = 2", "another version"),
    ],
)
def test_a_bad_recipe_names_its_fault(text, message, write):
    with pytest.raises(InputError, match=message):
        load_recipe(write("mine.toml", text))
