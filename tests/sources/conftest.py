import pytest


@pytest.fixture
def save(tmp_path):
    """Writes text (as UTF-8, with its line ends untouched) or bytes, and gives the path."""

    def save(content, name="data.txt"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save
