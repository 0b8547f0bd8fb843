"""The model file: a zip of one JSON document and NumPy arrays. Loading it runs none of it."""

import dataclasses
import io
import json
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from genefate.formats.text import existing_file
from genefate.learn.stored import PARTS
from genefate.run.errors import AnyPath, InputError
from genefate.run.files import whole_file

FORMAT = "genefate model"
FORMAT_VERSION = 1
_DOCUMENT = "model.json"
_MOST_BYTES = 4 * 2**30
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError),
    *(KeyError, TypeError, ValueError, OSError),
)


def save(model: object, path: AnyPath) -> None:
    members: dict[str, bytes] = {}
    document = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "model": _encode(model, members),
    }
    members = {_DOCUMENT: json.dumps(document, ensure_ascii=False).encode(), **members}
    with whole_file(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for name, content in members.items():
            # A bare ZipInfo has a fixed date, so the same model gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)


def load(path: AnyPath) -> Any:
    with existing_file(path).open("rb") as file:
        try:
            archive = zipfile.ZipFile(file)
            if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
                raise ValueError("too large")
            document = json.loads(archive.read(_DOCUMENT))
            if document["format"] != FORMAT:
                raise ValueError("another format")
            if document["format_version"] > FORMAT_VERSION:
                problem = f"a newer genefate wrote this model (format {document['format_version']})"
                raise InputError(problem, "Upgrade genefate", path=path)
            return _decode(document["model"], archive)
        except _DAMAGE as error:
            raise damaged(path) from error


def damaged(path: AnyPath) -> InputError:
    remedy = "Give the model.genefate from a results folder, or copy or train it again"
    return InputError("this is not a genefate model, or it is damaged", remedy, path=Path(path))


def _encode(value: Any, members: dict[str, bytes]) -> Any:
    if isinstance(value, np.ndarray):
        name, content = f"{len(members)}.npy", io.BytesIO()
        np.save(content, value, allow_pickle=False)
        members[name] = content.getvalue()
        return {"array": name}
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value)]
        fields = {name: _encode(getattr(value, name), members) for name in names}
        return {"part": type(value).__name__, "fields": fields}
    if isinstance(value, dict):
        return {"json": value}
    if isinstance(value, list | tuple):
        return [_encode(item, members) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def _decode(value: Any, archive: zipfile.ZipFile) -> Any:
    if isinstance(value, list):
        return [_decode(item, archive) for item in value]
    if not isinstance(value, dict):
        return value
    if "array" in value:
        return np.load(io.BytesIO(archive.read(value["array"])), allow_pickle=False)
    if "json" in value:
        return value["json"]
    fields = {name: _decode(item, archive) for name, item in dict(value["fields"]).items()}
    return PARTS[value["part"]](**fields)
