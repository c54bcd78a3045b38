import pytest


@pytest.fixture
def vault(tmp_path, monkeypatch):
    (folder := tmp_path / "vault" / "daily").mkdir(parents=True)
    monkeypatch.setenv("CONSOLIDATE_SOURCES", str(folder.parent))
    return folder
