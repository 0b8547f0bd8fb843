"""The files that `benchmarks/starters_build.py` makes."""

import json
from pathlib import Path
from typing import Any

from genefate.run.errors import InputError

FORMAT_VERSION = 1
DATA = Path(__file__).with_name("data")
READY = DATA / "arabidopsis"


def read_shipped(name: str) -> dict[str, Any]:
    path = DATA / f"{name}.json"
    content = json.loads(path.read_bytes())
    if content.pop("format_version") != FORMAT_VERSION:
        raise InputError("this is of another genefate", "Install genefate again", path=path)
    return content


def write_shipped(name: str, content: dict[str, Any]) -> None:
    text = json.dumps({"format_version": FORMAT_VERSION, **content}, separators=(",", ":"))
    (DATA / f"{name}.json").write_text(text + "\n", encoding="utf-8")
