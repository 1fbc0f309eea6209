"""Making and saving figures, without pyplot's global state."""

import io
from pathlib import Path

from matplotlib.figure import Figure

from aecheck.files.output import PathLike, whole_file
from aecheck.problems.errors import InputError

_SUFFIXES = (".png", ".svg", ".pdf")


def check_figure_path(path: PathLike) -> None:
    if Path(path).suffix.lower() not in _SUFFIXES:
        raise InputError(f"cannot draw {path}; end the name with {', '.join(_SUFFIXES)}")


def new_figure(width: float, height: float) -> Figure:
    """The size is in inches."""
    return Figure((width, height), dpi=130, layout="constrained")


def save_figure(figure: Figure, path: PathLike) -> None:
    check_figure_path(path)
    with whole_file(path) as scratch:
        figure.savefig(scratch)


def png_bytes(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png")
    return buffer.getvalue()
