"""Finding out before a long run that its result could not be written, or would destroy input."""

import os
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from aecheck.files.output import PathLike
from aecheck.problems.errors import InputError


def check_destinations(outputs: Mapping[str, PathLike | None], inputs: Iterable[object]) -> None:
    """`outputs` maps each flag to the file that it names."""
    taken = {
        os.path.realpath(source): "an input"
        for source in inputs
        if isinstance(source, str | os.PathLike)
    }
    for flag, path in outputs.items():
        if path is None:
            continue
        if path == "-":
            raise InputError(f"{flag} needs the name of a file; it cannot write to standard output")
        if (place := os.path.realpath(path)) in taken:
            raise InputError(f"{flag} {path} would overwrite {taken[place]}; choose another path")
        taken[place] = f"the file of {flag}"
        if problem := _obstacle(Path(path).absolute()):
            raise InputError(f"cannot write {path}: {problem}; give {flag} another path")


def _obstacle(path: Path) -> str | None:
    try:
        if path.exists() and not path.is_file():
            return "it is a folder" if path.is_dir() else "it is not an ordinary file"
        folder = next(parent for parent in path.parents if parent.exists())
        # Permission bits do not tell of read-only disks or full ones. Only trying does.
        with tempfile.TemporaryFile(dir=folder):
            return None
    except OSError as error:
        return error.strerror
