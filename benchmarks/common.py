"""What the benchmarks share."""

import sys
from pathlib import Path

SHARED = Path(__file__).resolve().parents[2] / "shared"


def shared(name: str) -> Path:
    """Labelled cases and real logs are other people's, and live beside the repository."""
    if not (SHARED / name).exists():
        print(f"Skipped: this benchmark needs ../shared/{name}, which is not part of the repository.")
        sys.exit(0)
    return SHARED / name
