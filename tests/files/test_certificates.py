import pytest

from aecheck import InputError, Rejected
from aecheck.files.certificates import MAX_BYTES, parse_certificate, read_certificate


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b'{"format": 1, "problem": {"ki', "truncated"),
        (b"", "truncated"),
        (b'{"a": {"k": 1, "k": 2}}', "'k' appears twice"),
        (b'{"a": NaN}', "NaN"),
        (b'{"a": -Infinity}', "Infinity"),
        (b'{"a": ' + b"9" * 5000 + b"}", "digits"),
        (b"[1]", "JSON object"),
        (b"\xff{}", "UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_only_strict_json_is_read(content, reason):
    with pytest.raises(Rejected, match=reason):
        parse_certificate(content, "c.json")


def test_deep_nesting_is_refused_but_brackets_in_text_are_not():
    with pytest.raises(InputError, match="nested"):
        parse_certificate(b'{"\\\\": ' + b"[" * 10**6, "c.json")
    text = '"' + "[" * 1000
    assert parse_certificate(b'\xef\xbb\xbf{"a": "\\' + text.encode() + b'"}', "c") == {"a": text}


def test_an_oversized_file_is_refused_unread(tmp_path):
    with open(tmp_path / "huge.json", "wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(InputError, match="size limit"):
        read_certificate(tmp_path / "huge.json")
