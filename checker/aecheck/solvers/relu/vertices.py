"""The exact vertices of a cube cut by walls: the double description method."""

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
        heights = [(inner(wall, point), point, faces) for point, faces in polytope.items()]
        kept = {point: faces | (0 if h else bit) for h, point, faces in heights if h >= 0}
        above = [entry for entry in heights if entry[0] > 0]
        for depth, outside, outside_faces in (entry for entry in heights if entry[0] < 0):
            for height, inside, inside_faces in above:
                shared = inside_faces & outside_faces
                if shared.bit_count() >= self._inputs - 1 and _is_edge(polytope, shared):
                    pairs = zip(outside, inside, strict=True)
                    kept[primitive([height * a - depth * b for a, b in pairs])] = shared | bit
        return kept


def _is_edge(polytope: _Polytope, shared: int) -> bool:
    return sum(faces & shared == shared for faces in polytope.values()) == 2
