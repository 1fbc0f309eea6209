"""What an engine offers to the kernel."""

from dataclasses import dataclass

from aecheck.problems.fields import Exact, Json


@dataclass(frozen=True)
class Answer:
    """Untrusted until checked. `proof` is None only from an engine that has no certificates."""

    solution: Json
    distortion: Exact
    lower_bound: Exact
    proof: Json | None


# Every kind accepts this proof of the lower bound 0.
TRIVIAL_PROOF: Json = {"method": "trivial"}
