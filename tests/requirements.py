"""Programs that some tests need."""

import os
import shutil

import pytest

EVERYTHING = os.environ.get("CONSOLIDATE_TEST_REAL") == "1"


def require(program, path=None):
    """Its path. Where all tests are asked for, as in CI, a missing program is a failure and no skip."""
    return shutil.which(program, path=path) or (pytest.fail if EVERYTHING else pytest.skip)(f"needs {program}")
