"""The one way in which loops are compiled. Each also runs as plain Python, as `loop.py_func`."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba

Loop = TypeVar("Loop", bound=Callable[..., object])


def compiled(loop: Loop) -> Loop:
    """Compile on first call, cached on disk, and release the interpreter lock while running."""
    try:
        return cast(Loop, numba.njit(cache=True, nogil=True)(loop))
    except RuntimeError:  # numba found no folder in which it may write its cache
        return cast(Loop, numba.njit(nogil=True)(loop))
