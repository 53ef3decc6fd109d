import pytest

from eduamvm_core.study import experiment


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """Stands in for the user's cache."""
    monkeypatch.setattr(experiment, "usual_folder", lambda: tmp_path / "cache")
    return tmp_path / "cache"
