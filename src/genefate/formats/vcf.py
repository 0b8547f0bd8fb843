"""The sites of a VCF file, without its genotypes."""

import re
from dataclasses import dataclass
from itertools import islice

import polars as pl

from genefate.formats.table import first_true
from genefate.formats.text import open_text
from genefate.run.errors import AnyPath, InputError

_COLUMNS = ["chromosome", "start", "id", "ref", "alt", "quality", "filter", "info"]
_LINES_PER_BLOCK = 50_000


@dataclass(frozen=True)
class Vcf:
    """`sites` has `line, chromosome, start, ref`, a list `alt`, and a list of `effects`.

    Each effect is `consequence|gene name|gene id`, from SnpEff's ANN or older EFF field. Sites
    that failed a filter are left out. `lengths` are those that the header states.
    """

    sites: pl.DataFrame
    lengths: dict[str, int]


def read_vcf(path: AnyPath) -> Vcf:
    lengths, blocks = {}, []
    with open_text(path) as file:
        lines = enumerate(file, 1)
        for _, text in lines:
            if text.upper().startswith("#CHROM"):
                break
            name, length = (re.search(rf"[<,]{key}=([^,>]+)", text) for key in ("ID", "length"))
            if text.startswith("##contig") and name and length and length[1].isdecimal():
                lengths[name[1]] = int(length[1])
        else:
            raise InputError(
                "there is no #CHROM line", "Give a VCF file with its header", path=path
            )
        while rows := [
            (number, *(text.rstrip("\n") + "\t" * 8).split("\t", 8)[:8])
            for number, text in islice(lines, _LINES_PER_BLOCK)
        ]:
            blocks.append(_sites(pl.DataFrame(rows, ["line", *_COLUMNS], orient="row"), path))
    if not sum(map(len, blocks)):
        raise InputError(
            "no variant passes the filters", "Check that it is the right file", path=path
        )
    return Vcf(pl.concat(blocks), lengths)


def _sites(rows: pl.DataFrame, path: AnyPath) -> pl.DataFrame:
    rows = rows.filter(~pl.col("chromosome").str.contains(r"^(#|\s*$)"))
    rows = rows.with_columns(pl.col("start").cast(pl.Int64, strict=False))
    if (at := first_true(rows["start"].is_null() | (rows["info"] == ""))) is not None:
        problem = "the row does not have a position and the 8 tab-separated columns of VCF"
        remedy = "Correct the row, or if the file is truncated, download it again"
        raise InputError(problem, remedy, path=path, line=rows["line"][at])
    annotations, older = (
        pl.col("info").str.extract(rf"(?:^|;){key}=([^;]*)").str.split(",")
        for key in ("ANN", "EFF")
    )
    one = pl.element().str
    effects = pl.coalesce(
        annotations.list.eval(one.replace(r"^[^|]*\|([^|]*)\|[^|]*(\|[^|]*\|[^|]*).*", "$1$2")),
        older.list.eval(
            one.replace(r"^([^(]*)\((?:[^|]*\|){5}([^|]*\|)(?:[^|]*\|){2}([^|]*).*", "$1|$2$3")
        ),
    )
    # A gVCF lists the stretches without variants too, and * is a deletion listed further up.
    is_allele = ~pl.element().is_in([".", "*", "<*>", "<NON_REF>"])
    sites = rows.filter(pl.col("filter").str.to_uppercase().is_in(["PASS", "."])).select(
        "line",
        "chromosome",
        "start",
        pl.col("ref").str.to_uppercase(),
        pl.col("alt").str.to_uppercase().str.split(",").list.eval(pl.element().filter(is_allele)),
        effects=effects.list.unique(maintain_order=True),
    )
    return sites.filter(pl.col("alt").list.len() > 0)
