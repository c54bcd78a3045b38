"""Scores the masker on both columns: secrets that it masks, and innocent lines that it changes.

Usage: python benchmarks/masking.py FILE.toml [--show]   (--show prints the failures)

In a `secret` template, {X} stands for a password, {K} for a long key and {N} for 6 to 8 digits. Each is tried with
seeded values of every style, and a trial counts as masked only if no 4 characters of a value survive in a row.
"""

import random
import re
import string
import sys
import tomllib
from base64 import b64encode
from collections.abc import Callable, Iterator
from pathlib import Path

from episodes.secrets import mask

LEAST_MASKED, MOST_CHANGED = 0.97, 0.03
TRIALS = 12
BASE62 = string.ascii_letters + string.digits
WORDS = ["summer", "dragon", "falcon", "troubador", "marmalade", "blueberry", "lighthouse", "espresso", "tornado"]
LEET = str.maketrans("aeios", "43105")

chance = random.Random(1)


def drawn(alphabet: str, least: int, most: int) -> str:
    return "".join(chance.choices(alphabet, k=chance.randint(least, most)))


def word() -> str:
    return chance.choice([str.lower, str.title])(chance.choice(WORDS))


STYLES: dict[str, list[Callable[[], str]]] = {
    "{X}": [
        lambda: drawn(BASE62, 10, 16),
        lambda: drawn(BASE62 + "!@#$%^&*()-_+=?", 12, 16),
        lambda: word() + drawn(string.digits, 2, 4) + chance.choice(["", "!"]),
        lambda: word().translate(LEET) + drawn(string.digits, 0, 2) + chance.choice(["", "x", "!"]),
    ],
    "{K}": [
        lambda: chance.randbytes(chance.choice([16, 20, 32])).hex(),
        lambda: drawn(BASE62, 24, 48),
        lambda: b64encode(chance.randbytes(chance.choice([24, 32]))).decode(),
    ],
    "{N}": [lambda: drawn(string.digits, 6, 8)],
}


def leaks(template: str) -> Iterator[str]:
    """What the masker made of each trial that it failed."""
    for trial in range(TRIALS):
        text, values = "", []
        for part in re.split(r"(\{[XKN]\})", template):
            if styles := STYLES.get(part):
                values.append(styles[trial % len(styles)]())
            text += values[-1] if styles else part
        masked = mask(text)
        runs = {value[start : start + 4] for value in values for start in range(len(value) - 3)}
        if any(masked.count(run) > template.count(run) for run in runs):
            yield masked


def main(path: Path, *, show: bool) -> int:
    cases = tomllib.loads(path.read_text(encoding="utf-8"))
    failed = [list(leaks(template)) for template in cases["secret"]]
    changed = [masked for line in cases["innocent"] if (masked := mask(line)) != line]
    if show:
        for each in filter(None, failed):
            print(f"leaks {len(each)}: {each[0]!r}")
        for line in changed:
            print(f"changed: {line!r}")
    masked_share = 1 - sum(map(len, failed)) / (len(failed) * TRIALS)
    changed_share = len(changed) / len(cases["innocent"])
    print(f"masked: {masked_share:.1%} of trials; {failed.count([])} of {len(failed)} forms with all {TRIALS} values")
    print(f"changed: {changed_share:.1%}, {len(changed)} of {len(cases['innocent'])} innocent lines")
    return 0 if masked_share >= LEAST_MASKED and changed_share <= MOST_CHANGED else 1


if __name__ == "__main__":
    if len(sys.argv) < 2 or not Path(sys.argv[1]).is_file():
        sys.exit("Give a file of cases: benchmarks/masking_unseen.toml or benchmarks/masking_fit.toml.")
    sys.exit(main(Path(sys.argv[1]), show="--show" in sys.argv[2:]))
