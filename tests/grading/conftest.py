import pytest

import aecheck


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    """A folder of four Boolean instances, 12 × 6 with k = 3."""
    folder = tmp_path_factory.mktemp("small")
    aecheck.generate("uniform", rows=12, columns=6, k=3, count=4, output=folder, jobs=1)
    return folder
