"""What every kind of autoencoder problem offers."""

from typing import Any, Protocol

from numpy.typing import NDArray

from aecheck.problems.fields import Exact, Json


class Problem(Protocol):
    """Data and a code size. A solution is always the JSON object that a certificate holds."""

    @property
    def kind(self) -> str: ...

    def to_json(self) -> Json:
        """The certificate's `problem`."""

    def distortion(self, solution: object) -> Exact:
        """The exact total loss. Raises `Rejected` for a malformed or oversized solution."""

    def describe(self, solution: Json) -> Json:
        """The keys that `solve --json` adds: `centroids` and `codes`, or the two maps."""

    def encode(self, solution: Json, rows: Any) -> NDArray[Any]:
        """The codes of new rows, given in the same form as the problem's own."""

    def decode(self, solution: Json, codes: Any) -> NDArray[Any]:
        """The outputs for these codes."""
