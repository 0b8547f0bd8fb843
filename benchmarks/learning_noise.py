"""Every learner, selector and recipe on 300 rows by 4,000 features: pure noise, then a signal.

    python -m benchmarks.learning_noise [--seeds 8] [--jobs N] [NAME...]

The signal shifts 5 or 20 features by 1.2 standard deviations in the positive rows. To save
time there are 3 folds, 2 inner folds, 100 trees a learner and at most 10 balanced sets.
"""

import argparse
import time

import numpy as np

from genefate.features.table import Feature, FeatureTable
from genefate.learn.learners.catalogue import LEARNERS, default_settings
from genefate.learn.recipe import Recipe, load_recipe, recipe_names
from genefate.learn.selection import SELECTORS
from genefate.learn.task import Task
from genefate.learn.training import cross_validate

ROWS, FEATURES = 300, 4000
SIGNAL_SEED = 8


def simulated(seed, planted):
    random = np.random.default_rng(seed)
    values = random.standard_normal((ROWS, FEATURES), np.float32)
    labels = np.arange(ROWS) % 5 < 2
    values[:, random.choice(FEATURES, planted, replace=False)] += 1.2 * labels[:, None]
    table = FeatureTable(
        list(map(str, range(ROWS))), values, [Feature(f"x{n}") for n in range(FEATURES)]
    )
    return Task(table, labels, np.arange(ROWS), folds=np.arange(ROWS)[None] % 3)


def cases():
    # With one setting, the inner folds only calibrate, which leaves AUROC as it is.
    plain = Recipe(inner_folds=2)
    found = {}
    for name in LEARNERS.keys() - {"ensemble"}:
        settings = {"trees": 100} if "trees" in default_settings(name) else {}
        found[name] = plain.changed({"learner": name, "settings": settings})
    for name in SELECTORS:
        found[f"select_{name}"] = plain.changed(
            {"learner": "linear_svm", "selector": name, "sizes": 200}
        )
    for name in recipe_names():
        recipe = load_recipe(name)
        found[name] = recipe.changed(
            {"inner_folds": 2, "balanced_sets": min(recipe.balanced_sets, 10)}
        )
    return dict(sorted(found.items()))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(cases()))
    parser.add_argument("--seeds", type=int, default=8)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    for name in options.names:
        started, recipe = time.process_time(), cases()[name].changed({"bootstraps": 0})
        draws = [(seed, 0) for seed in range(options.seeds)] + [(SIGNAL_SEED, 5), (SIGNAL_SEED, 20)]
        tasks = ((simulated(seed, planted), seed) for seed, planted in draws)
        *noise, sparse, broad = (
            cross_validate(task, recipe=recipe, seed=seed, jobs=options.jobs).metrics["auroc"]
            for task, seed in tasks
        )
        print(
            f"{name}: noise {np.mean(noise):.3f}, 5 features {sparse:.3f}, 20 features {broad:.3f},"
            f" {time.process_time() - started:.0f} s of CPU",
            flush=True,
        )


if __name__ == "__main__":
    main()
