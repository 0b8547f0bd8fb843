"""From families' events to the tables of a co-evolution run."""

from collections.abc import Mapping
from typing import Literal, get_args

import numpy as np
import polars as pl

from genefate.coevolution.background_null import BackgroundNull
from genefate.coevolution.events import CHANCES_FILE, Events
from genefate.coevolution.families import Families
from genefate.coevolution.groups import describe_groups, group_p_values
from genefate.coevolution.matrices import paper_matrix, row_products
from genefate.coevolution.modules import find_modules
from genefate.coevolution.paper_null import BranchLengthNull
from genefate.coevolution.ranking import Ranking
from genefate.coevolution.scan import scan_pairs
from genefate.run.errors import InputError
from genefate.run.parallel import parallel_map
from genefate.run.results import Draft
from genefate.stats.corrections import benjamini_hochberg

Null = Literal["background", "branch-length"]

_MOST_KEPT = 20_000_000
_DRAWN = 3


def check_options(null: str, keep: int) -> None:
    if null not in get_args(Null):
        raise InputError(f"the null is {null!r}", f"Choose from {', '.join(get_args(Null))}")
    if not 1 <= keep <= _MOST_KEPT:
        raise InputError(f"keep is {keep:,}", f"Give a number from 1 to {_MOST_KEPT:,}")


def write_coevolution(
    draft: Draft,
    families: Families,
    groups: Mapping[str, list[int]],
    *,
    null: Null,
    keep: int,
    jobs: int | None,
) -> None:
    events = families.events
    if len(events.families) < 2:
        raise InputError("there is only one usable family", "Give two or more to compare")
    background = BackgroundNull(families, jobs)
    ranking = Ranking(background, families.presence, jobs)
    test = background if null == "background" else BranchLengthNull(families)
    size = background.block_size
    scan = scan_pairs(
        len(events.families), ranking.scores, test.p_values, keep=keep, tile_size=size, jobs=jobs
    )
    names = pl.Series(events.families)
    a, b = scan.pairs["a"].to_numpy(), scan.pairs["b"].to_numpy()
    pairs = scan.pairs.select(
        family_a=names.gather(a),
        family_b=names.gather(b),
        score=pl.col("score").cast(pl.Float64).round(6),
        shared_events=row_products(paper_matrix(events), a, b).round(6),
        p=_rounded(scan.pairs["p"]),
        q=_rounded(scan.pairs["q"]),
    )
    draft.write_table("pairs", pairs)
    draft.write_table("analyses/calibration", scan.calibration)

    modules = {f"M{n}": members for n, members in enumerate(find_modules(scan.pairs), 1)}
    rows = [(events.families[one], name) for name, members in modules.items() for one in members]
    draft.write_table("modules", pl.DataFrame(rows, {"family": str, "module": str}, orient="row"))
    described = describe_groups(modules, events, ranking, size)
    draft.write_table("analyses/module_scores", described.rename({"group": "module"}))
    if groups:
        _write_groups(draft, groups, events, background, ranking, jobs)

    drawn = {
        f"{events.families[one]} and {events.families[other]}": [one, other]
        for one, other in zip(a[:_DRAWN], b[:_DRAWN], strict=True)
    }
    best = described.filter(pl.col("families") >= 4).sort("score", descending=True)["group"]
    drawn |= {f"Module {name}": modules[name] for name in best[:_DRAWN]}
    shared = [events.shared(m).select(pl.lit(name).alias("set"), "*") for name, m in drawn.items()]
    draft.write_table("analyses/shared_events", pl.concat(shared))
    np.save(draft.path(CHANCES_FILE), events.records)
    draft.summary["metrics"] |= {
        "pairs": scan.pair_count,
        "pairs_kept": pairs.height,
        "share_below_0.05": scan.below_5_percent / scan.pair_count,
        "discoveries": scan.discoveries,
        "modules": len(modules),
    }


def _write_groups(
    draft: Draft,
    groups: Mapping[str, list[int]],
    events: Events,
    null: BackgroundNull,
    ranking: Ranking,
    jobs: int | None,
) -> None:
    sets = list(groups.values())
    tested = parallel_map(lambda one: group_p_values(one, null), sets, jobs=jobs, step="Groups")
    whole, each = zip(*tested, strict=True)
    table = describe_groups(groups, events, ranking, null.block_size).with_columns(
        p=_rounded(pl.Series(whole)),
        q=_rounded(pl.Series(benjamini_hochberg(whole))),
        p_every_member=_rounded(pl.Series([p.max() for p in each])),
    )
    draft.write_table("groups", table.sort("p", "group"))
    members = {
        "group": [name for name, one in groups.items() for _ in one],
        "family": [events.families[member] for one in sets for member in one],
        "p": _rounded(pl.Series(np.concatenate(each))),
    }
    draft.write_table("analyses/group_members", pl.DataFrame(members))


def _rounded(p: pl.Series) -> pl.Series:
    """Seven digits, which are written without a tail of nines."""
    return pl.Series([float(f"{value:.7g}") for value in p.clip(1e-300)], dtype=pl.Float64)
