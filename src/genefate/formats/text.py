"""Opening a text file, compressed or not."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from xopen import xopen

from genefate.run.errors import AnyPath, InputError

# What a byte that is not UTF-8 becomes. It is harmless in a description, and refused in an id.
UNREADABLE = "\ufffd"
SAVE_AS_UTF8 = "Save it as UTF-8 text (in Excel: CSV UTF-8)"

_COMPRESSION_SUFFIXES = {".gz", ".bz2", ".xz", ".zst"}
_CODEC_ERRORS = {"error", "IsalError", "LZMAError", "ZstdError"}


def existing_file(path: AnyPath) -> Path:
    if not Path(path).is_file():
        problem = "this is a folder, not a file" if Path(path).is_dir() else "no such file"
        raise InputError(problem, "Check the path", path=path)
    return Path(path)


def plain_name(path: AnyPath) -> Path:
    """The file's name without a compression suffix."""
    name = Path(Path(path).name)
    return name.with_suffix("") if name.suffix.lower() in _COMPRESSION_SUFFIXES else name


@contextmanager
def open_text(path: AnyPath) -> Iterator[TextIO]:
    """Open UTF-8 text with any line ends. A damaged archive is an `InputError` when it is met."""
    try:
        with xopen(existing_file(path), encoding="utf-8-sig", errors="replace", threads=0) as file:
            if b"\0" in file.buffer.peek(1024)[:1024]:  # type: ignore[attr-defined]
                raise InputError("this is UTF-16 or not text at all", SAVE_AS_UTF8, path=path)
            yield file
    except PermissionError as error:
        raise InputError("it may not be read", "Change its permissions", path=path) from error
    except Exception as error:
        # Each decompressor has an error type of its own.
        if not isinstance(error, EOFError | OSError) and type(error).__name__ not in _CODEC_ERRORS:
            raise
        remedy = "Download or copy it again"
        raise InputError(
            f"the file is truncated or damaged ({error})", remedy, path=path
        ) from error


def read_text(path: AnyPath) -> str:
    with open_text(path) as file:
        return file.read()
