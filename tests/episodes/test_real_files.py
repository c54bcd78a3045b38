import json

from episodes.model import ReadOptions
from episodes.reading import read_episode
from tests.command_line import shared
from tests.episodes.files import assert_well_formed


def test_every_real_file_is_read_as_its_format_or_reported():
    for path in shared("episodes").glob("*/*"):
        episode = read_episode(path, ReadOptions())
        assert episode.format == path.parent.name or path.parent.name == "notes"
        assert episode.lines or episode.warnings
        assert_well_formed(episode)


def test_a_tenth_of_a_transcript_holds_its_key_facts():
    for row in map(json.loads, shared("cases/key-facts.jsonl").read_text().splitlines()):
        path = shared(f"episodes/{row['file']}")
        if row["want"] and path.suffix == ".jsonl":
            text = "\n".join(line.text for line in read_episode(path, ReadOptions()).lines).lower()
            assert len(text.encode()) <= path.stat().st_size / 10, path.name
            assert all(any(choice.lower() in text for choice in choices) for choices in row["match"]), row["fact"]
