"""Earlier gaps, by instance hash and seed, and whether today's are a step back."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from aecheck.files.certificates import read_certificate
from aecheck.files.output import PathLike, write_text
from aecheck.grading.results import Result, mean
from aecheck.grading.scoring import Gap, gap_to_json
from aecheck.problems.errors import InputError, Rejected
from aecheck.problems.fields import Json, as_int, as_list, as_object, as_text, require

FORMAT = 1

Gaps = dict[tuple[str, int], float]


@dataclass(frozen=True)
class Comparison:
    """Over the runs on both sides. The means are of those whose gap is finite on both."""

    compared: int
    new: int
    not_run: int
    before: Fraction
    after: Fraction
    more_infinite: int
    worse: list[tuple[Result, float]]
    regressed: bool

    def to_json(self) -> Json:
        worse = [
            {"instance": result.instance.name, "seed": result.seed, "before": gap_to_json(before)}
            for result, before in self.worse
        ]
        means = {"before": float(self.before), "after": float(self.after)}
        return {**vars(self), **means, "worse": worse}


def write_baseline(path: PathLike, heuristic: str, results: Sequence[Result]) -> None:
    """One run a line, so that a change reads well in a diff."""
    runs = [
        {key: line[key] for key in ("instance", "hash", "seed", "gap")}
        for line in (result.to_json() for result in results if result.error is None)
    ]
    head = f'{{"format": {FORMAT}, "heuristic": {json.dumps(heuristic)}, "runs": [\n'
    write_text(path, head + ",\n".join(map(json.dumps, runs)) + "\n]}\n")


def read_baseline(path: PathLike) -> Gaps:
    if not Path(path).exists():
        raise InputError(f"there is no baseline {path}; add --update to record one")
    try:
        value = as_object(read_certificate(path), "the file", ["format", "heuristic", "runs"])
        require(
            type(value["format"]) is int and value["format"] == FORMAT,
            f"its format is {value['format']!r:.40}, and this version reads format {FORMAT}",
        )
        gaps: Gaps = {}
        for number, entry in enumerate(as_list(value["runs"], "runs"), 1):
            run = as_object(entry, f"run {number}", ["hash", "seed", "gap"], ["instance"])
            key = as_text(run["hash"], f"hash {number}"), as_int(run["seed"], f"seed {number}")
            gap = run["gap"]
            require(
                gap == "inf" or (type(gap) in (int, float) and 0 <= gap <= 1e300),
                f'the gap of run {number} must be "inf" or a number from 0',
            )
            gaps[key] = float(gap)
    except Rejected as reason:
        raise InputError(
            f"{path} is not a baseline: {reason}; give another path, or delete it and use --update"
        ) from None
    return gaps


def compare(gaps: Gaps, results: Sequence[Result], tolerance: Gap) -> Comparison:
    keys = [(result.instance.hash, result.seed) for result in results]
    runs = [
        (result, gaps[key], float(gap_to_json(result.gap)))
        for key, result in zip(keys, results, strict=True)
        if key in gaps and result.gap is not None
    ]
    finite = [(old, new) for _, old, new in runs if max(old, new) < math.inf]
    before, after = mean([old for old, _ in finite]), mean([new for _, new in finite])
    more_infinite = sum((new == math.inf) - (old == math.inf) for _, old, new in runs)
    # The slack is for the gaps' rounding to floats, which may not tip an exact tie.
    rose = after - before > tolerance + Fraction(1, 10**12)
    return Comparison(
        compared=len(runs),
        new=sum(key not in gaps for key in keys),
        not_run=len(gaps.keys() - set(keys)),
        before=before,
        after=after,
        more_infinite=more_infinite,
        worse=[(result, old) for result, old, new in runs if new > old + 1e-12],
        regressed=rose or more_infinite > 0,
    )
