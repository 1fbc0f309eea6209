"""A trained model: named arrays of finite numbers in a .npz file."""

import io
import zipfile
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aecheck.files.npy import parse_npy
from aecheck.files.output import PathLike
from aecheck.files.source import MEGABYTE, read_bytes, source_name
from aecheck.problems.errors import InputError

MAX_BYTES = 256 * MEGABYTE
MAX_ARRAYS = 1000


def read_npz(path: PathLike) -> dict[str, NDArray[Any]]:
    name = source_name(path)
    content = read_bytes(path, MAX_BYTES)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = archive.infolist()
            if len(members) > MAX_ARRAYS or sum(m.file_size for m in members) > MAX_BYTES:
                raise InputError(
                    f"{name} unpacks past the limit of {MAX_ARRAYS:,} arrays or "
                    f"{MAX_BYTES // MEGABYTE} MB; save only the model's weights"
                )
            packed = {
                member.filename.removesuffix(".npy"): archive.open(member).read(member.file_size)
                for member in members
            }
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError):
        raise InputError(
            f"{name} is not a whole .npz file; save the model with "
            "numpy.savez(path, encoder=..., decoder=...)"
        ) from None
    places = {key: f"{key!r:.60} in {name}" for key in packed}
    return {key: finite_array(parse_npy(packed[key], at), at) for key, at in places.items()}


def finite_array(value: object, what: str) -> NDArray[Any]:
    try:
        array = np.asarray(value)
    except ValueError:
        raise InputError(f"{what} has rows of different lengths") from None
    if array.dtype.kind not in "biufc":
        raise InputError(f"{what} must hold numbers, not {array.dtype}")
    if not np.isfinite(array).all():
        raise InputError(f"{what} has NaN or infinite entries; train the model again")
    return array
