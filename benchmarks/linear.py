"""The linear kind on seeded normal floats: the time to solve and check, and the width reached."""

import numpy as np

import aecheck
from harness import arguments, print_header, print_row, timed

SIZES = [(150, 4, 2), (1000, 64, 10), (20_000, 20, 10), (500, 200, 10), (500, 400, 10)]


def main() -> None:
    arguments(__doc__, data=False).parse_args()
    print_header("rows", "columns", "p", "status", "relative width", "seconds")
    for rows, columns, p in SIZES:
        data = np.random.default_rng(0).normal(size=(rows, columns))
        result, seconds = timed(aecheck.solve, data, kind="linear", p=p)
        width = 1 - result.lower_bound / result.distortion
        print_row(rows, columns, p, result.status, float(width), seconds)


if __name__ == "__main__":
    main()
