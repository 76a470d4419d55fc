import pytest


@pytest.fixture
def own_home(tmp_path, monkeypatch):
    """Points this process at a new home, under a parent that only its owner can enter."""
    tmp_path.chmod(0o700)
    monkeypatch.setenv("SEMFEED_HOME", str(tmp_path / "Home"))
    return tmp_path / "Home"
