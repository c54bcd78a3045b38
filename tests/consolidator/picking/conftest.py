import pytest


@pytest.fixture
def kept(cli, ollama, note, picks_all):
    def run(text):
        note().write_text(text)
        texts = [each["text"] for each in cli.json()["candidates"] if each["verdict"] == "keep"]
        assert cli.json("recheck")["fallen"] == []
        return texts

    return run
