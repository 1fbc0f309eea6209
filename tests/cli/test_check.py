import json

import pytest

DATA = "name,a,b,c\nu,0,0,0\nv,0,1,1\nw,1,0,1\nx,1,1,0\n"


@pytest.fixture
def proof(cli, tmp_path):
    cli("solve", "-", "-k", 2, "--drop", "name", "-o", tmp_path / "proof.json", stdin=DATA)
    return tmp_path / "proof.json"


def test_the_data_is_read_as_the_certificate_records(cli, proof):
    run = cli("check", proof, "--data", "-", stdin=DATA)
    assert (run.code, "the optimum is 3" in run.out, "--drop name" in run.out) == (0, True, True)


def test_other_data_is_rejected(cli, proof):
    run = cli("check", proof, "--data", "-", stdin=DATA.replace("w,1", "w,0"))
    assert (run.code, "Row 3 differs" in run.out) == (1, True)


def test_one_wrong_certificate_fails_the_folder(cli, proof):
    wrong = json.loads(proof.read_text()) | {"distortion": 2}
    proof.with_name("wrong.json").write_text(json.dumps(wrong))
    run = cli("check", proof.parent, "--json", "--jobs", 1)
    assert (run.code, [result["status"] for result in run.json]) == (1, ["optimal", "rejected"])


def test_a_truncated_or_absent_file_is_never_valid(cli, proof):
    proof.write_text(proof.read_text()[:-20])
    assert cli("check", proof).code in (1, 2)
    assert cli("check", proof.with_name("absent.json")).code == 2
