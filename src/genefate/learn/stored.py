"""The parts that a model file may hold: records of plain arrays, numbers and text."""

from dataclasses import dataclass
from typing import TypeVar, dataclass_transform

Part = TypeVar("Part")

PARTS: dict[str, type] = {}


@dataclass_transform(frozen_default=True)
def stored(part: type[Part]) -> type[Part]:
    """Make a class a frozen record of the model file. Its name and fields are the file's format."""
    PARTS[part.__name__] = part
    return dataclass(frozen=True, eq=False)(part)
