import json
import os

READER = """
from datetime import UTC, datetime
from episodes.model import Line, Project

FORMAT = "diary"

def recognises(sample):
    return sample.text.startswith("DIARY")

def read(path, options):
    text = path.read_text().split("\\n")[1]
    return [Line(2, "note", text, datetime.now(UTC), Project.named("kiln"), f"diary {text}")], []
"""


def test_another_package_adds_a_format_and_its_failure_names_it(cli, tmp_path):
    (tmp_path / "diary.py").write_text(READER)
    (info := tmp_path / "diary-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: diary-reader\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[consolidate.readers]\ndiary = diary\n")

    def episodes(text):
        (log := tmp_path / "log.txt").write_text(text)
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        return cli.start("episodes", "--episodes", log, "--json", env=environment).communicate()

    [episode] = json.loads(episodes("DIARY\nThe password=Tr0ub4dor3x is new.")[0])
    assert (episode["format"], episode["lines"][0]["text"]) == ("diary", "The password=[secret] is new.")
    assert "Update or uninstall diary-reader" in episodes("DIARY")[1]
