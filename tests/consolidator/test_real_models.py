import pytest

pytestmark = pytest.mark.real


@pytest.fixture(autouse=True)
def _real(real_ollama, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", real_ollama)
    monkeypatch.setenv("CONSOLIDATE_MODEL", "smollm3:3b")


def test_a_real_night_stores_cited_facts_and_the_next_reads_nothing(cli, note):
    note("Upload limit raised from 10MB to 25MB, because product photos kept being refused.")
    cli()
    [fact, *_] = cli.json("facts", "limit")
    assert "25MB" in fact["citations"][0]["quote"]
    assert cli.json()["episodes"] == []
