"""Files are written whole or not at all."""

import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from aecheck.problems.errors import InputError

PathLike = str | os.PathLike[str]


@contextmanager
def whole_file(path: PathLike) -> Iterator[Path]:
    """A scratch path with the same suffix, which replaces `path` if the block succeeds."""
    target = Path(path)
    scratch = target.parent / f".{secrets.token_hex(6)}.partial{target.suffix}"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {target}: {error.strerror}; choose another path") from None


def write_text(path: PathLike, text: str) -> None:
    with whole_file(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="\n")


def write_json(path: PathLike, value: object) -> None:
    write_text(path, json.dumps(value, separators=(",", ":"), allow_nan=False) + "\n")
