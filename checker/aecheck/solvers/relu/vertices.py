"""The exact vertices of a cube cut by walls: the double description method."""

from collections.abc import Iterator
from itertools import product

from aecheck.solvers.relu.forms import Form, Point, inner, primitive

# Each vertex, with one bit for each face of the cube and each wall that it lies on.
_Polytope = dict[Point, int]


class Vertices:
    """Keeps the cuts of the last region, since the next one shares most of its walls."""

    def __init__(self, inputs: int) -> None:
        self._inputs = inputs
        cube = {
            (*signs, 1): sum(1 << (2 * i + (sign > 0)) for i, sign in enumerate(signs))
            for signs in product((-1, 1), repeat=inputs)
        }
        self._walls: list[Form] = []
        self._polytopes = [cube]

    def of(self, walls: tuple[Form, ...]) -> list[Point]:
        while tuple(self._walls) != walls[: len(self._walls)]:
            self._walls.pop()
            self._polytopes.pop()
        for wall in walls[len(self._walls) :]:
            bit = 1 << (2 * self._inputs + len(self._walls))
            self._polytopes.append(self._cut(self._polytopes[-1], wall, bit))
            self._walls.append(wall)
        return list(self._polytopes[-1])

    def _cut(self, polytope: _Polytope, wall: Form, bit: int) -> _Polytope:
        heights = {point: inner(wall, point) for point in polytope}
        kept = {v: polytope[v] | (0 if h else bit) for v, h in heights.items() if h >= 0}
        above = {v: polytope[v] for v, h in heights.items() if h > 0}
        below = {v: polytope[v] for v, h in heights.items() if h < 0}
        for inside, outside in self._edges(polytope, above, below):
            height, depth = heights[inside], heights[outside]
            crossing = [height * a - depth * b for a, b in zip(outside, inside, strict=True)]
            kept[primitive(crossing)] = above[inside] & below[outside] | bit
        return kept

    def _edges(
        self, polytope: _Polytope, above: _Polytope, below: _Polytope
    ) -> Iterator[tuple[Point, Point]]:
        """Two vertices span an edge when no third lies on all the faces that they share."""
        n = self._inputs
        # A vertex on just n faces has one edge for each face left out, so those are looked up.
        simple = {
            edge: vertex
            for vertex, faces in above.items()
            if faces.bit_count() == n
            for edge in _without_one(faces)
        }
        crowded = {vertex: faces for vertex, faces in above.items() if faces.bit_count() > n}
        for outside, faces in below.items():
            is_simple = faces.bit_count() == n
            if is_simple:
                yield from ((simple[e], outside) for e in _without_one(faces) if e in simple)
            for inside, others in (crowded if is_simple else above).items():
                shared = faces & others
                if shared.bit_count() >= n - 1 and _vertices_on(polytope, shared) == 2:
                    yield inside, outside


def _without_one(faces: int) -> list[int]:
    return [faces ^ 1 << i for i in range(faces.bit_length()) if faces >> i & 1]


def _vertices_on(polytope: _Polytope, shared: int) -> int:
    return sum(faces & shared == shared for faces in polytope.values())
