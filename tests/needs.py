"""What some tests need besides the project. CI sets STYLO_ALL_TESTS, and there a lack is a failure."""

import importlib.util
import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"


def needs(present, what):
    return pytest.mark.skipif(not present and not os.environ.get("STYLO_ALL_TESTS"), reason=f"needs {what}")


def model(name):
    return needs(importlib.util.find_spec(name), f"the spaCy model {name}")


gensim = needs(importlib.util.find_spec("gensim"), "gensim")
shared = pytest.mark.skipif(not SHARED.is_dir(), reason="needs ../shared")
