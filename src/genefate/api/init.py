"""`genefate init`."""

from pathlib import Path

from genefate.genome.drafting import Drafted, draft_manifest
from genefate.run.errors import AnyPath, InputError
from genefate.run.files import whole_file


def init_genome(
    *paths: AnyPath, output: AnyPath = "genome.toml", name: str | None = None
) -> Drafted:
    """Recognise the files among `paths`, and in folders there, and write a manifest of them.

    Files that are not recognised, or whose ids match no gene, are listed in it as comments.
    """
    target = Path(output)
    if target.exists():
        raise InputError(
            "this exists, and may hold your edits", "Delete it or give another name", path=target
        )
    drafted = draft_manifest(paths, target, name)
    with whole_file(target) as scratch:
        scratch.write_text(drafted.text(), encoding="utf-8")
    return drafted
