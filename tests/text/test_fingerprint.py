import pytest

from etl.fingerprint import files_fingerprint


@pytest.mark.parametrize(
    ("suffix", "text", "reworded", "changed"),
    [
        (
            ".py",
            'def f():\n    return "#a"',
            '"""Why."""\r\ndef f():\r\n  "Doc"\r\n  return \'#a\'  # b',
            'def f():\n    return "#b"',
        ),
        (".sql", "SELECT '--a  b'", "-- It's why.\nSELECT /* and */\n  '--a  b'", "SELECT '--a b'"),
        (".toml", 'a = ["#b"]', "\ufeff# Why.\na = [\n'#b',\n]", 'a = ["#c"]'),
        (".toml", "[faulty\n", "[faulty\r\n", "[other\n"),
        (".csv", "a,b\n", "a,b\r\n", "a, b\n"),
    ],
)
def test_a_version_follows_meaning(tmp_path, suffix, text, reworded, changed):
    def version(content):
        (tmp_path / f"file{suffix}").write_bytes(content.encode())
        return files_fingerprint([tmp_path / f"file{suffix}"])

    assert version(text) == version(reworded) != version(changed)
