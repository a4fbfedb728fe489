"""start.py's environment, and kernels where nothing can be written."""

import os
import subprocess

import numba
import pytest

import install_gensim
import start
from stylo_core.runtime.kernels import kernel


@pytest.fixture
def installs(tmp_path, monkeypatch):
    """Point start.py at an empty folder. Its environment is real; what pip is asked to install is only recorded."""
    asked = []
    monkeypatch.setattr(start, "PYTHON", tmp_path / start.PYTHON.relative_to(start.ROOT))
    monkeypatch.setattr(start, "ENVIRONMENT", tmp_path / ".venv")
    monkeypatch.setattr(subprocess, "call", lambda command, **options: asked.append(command[-1]))
    return asked


def test_a_half_made_environment_is_made_again_with_a_link_to_python(installs):
    start.PYTHON.parent.mkdir(parents=True)
    start.PYTHON.write_text("the copy was interrupted")
    start.install(".")
    start.install(".")
    assert start.is_usable() and installs == [".", "install_gensim.py"]
    assert start.PYTHON.is_symlink() or os.name == "nt"


def test_an_environment_of_an_older_python_is_not_used_and_such_a_python_is_refused(installs, monkeypatch):
    start.install(".")
    monkeypatch.setattr(start, "OLDEST_PYTHON", (4, 0))
    assert not start.is_usable()
    with pytest.raises(SystemExit, match="needs Python"):
        start.install(".[test]")


def test_where_gensim_cannot_be_built_the_cause_and_the_remedy_are_named(monkeypatch, capsys):
    def fail(*arguments):
        raise subprocess.CalledProcessError(1, arguments, stderr="error: command 'gcc' failed")

    monkeypatch.setattr(install_gensim, "pip", fail)
    assert install_gensim.main() == 1
    message = capsys.readouterr().err
    assert "'gcc' failed" in message and "install a C++ compiler" in message


def test_a_python_without_pip_is_named_as_the_cause(installs, monkeypatch):
    def without_ensurepip(*arguments, **options):
        raise subprocess.CalledProcessError(1, "ensurepip")

    monkeypatch.setattr(start.venv, "create", without_ensurepip)
    with pytest.raises(SystemExit, match="python3-venv"):
        start.install(".")
    assert not installs


def test_a_kernel_that_numba_has_no_place_to_keep_still_runs():
    names = {}
    exec("def double(number): return 2 * number", names)
    with pytest.raises(RuntimeError, match="no locator"):
        numba.njit(names["double"], cache=True)
    assert kernel(names["double"])(4) == 8
