"""Set up a private environment in .venv, then start the app.

`python start.py test` runs the tests instead, and `python start.py encoder` installs the optional encoder's libraries.
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# A file's tests share servers and fixtures, so each file stays with one worker.
TWO_WORKERS = ["--numprocesses", "2", "--dist", "loadfile"]
OLDEST_PYTHON = (3, 14)
PIP_INSTALL = ["-m", "pip", "install", "--quiet"]
TORCH = "torch==2.16.0"


def is_usable() -> bool:
    """Whether .venv was made to the end, from a Python that is recent enough and is still there."""
    check = f"import pip, sys; sys.exit(sys.version_info < {OLDEST_PYTHON})"
    try:
        return subprocess.run([PYTHON, "-c", check], capture_output=True).returncode == 0
    except OSError:
        return False


def create_environment() -> None:
    """Make .venv anew, in place of any that is half-made or too old."""
    if sys.version_info[:2] < OLDEST_PYTHON:
        sys.exit("Stylo Lab needs Python 3.14 or later; run this file with such a Python.")
    try:
        # As `python -m venv` does: a copy of the interpreter cannot find its libraries with many Pythons on a Mac.
        venv.create(ENVIRONMENT, clear=True, symlinks=os.name != "nt", with_pip=True)
    except (OSError, ValueError) as error:
        sys.exit(f"The folder .venv could not be made ({error}); remove it, or move Stylo Lab to a folder of your own.")
    except subprocess.CalledProcessError:
        sys.exit("This Python cannot set up pip. On Debian or Ubuntu, install python3-venv; then try again.")


def install_torch_without_cuda() -> None:
    """On Linux the usual PyTorch brings gigabytes of CUDA. If pip's index has no other build, uv knows where one is."""
    if subprocess.run([PYTHON, *PIP_INSTALL, "--no-deps", f"{TORCH}+cpu"], capture_output=True).returncode == 0:
        return
    with_uv = ["-m", "uv", "pip", "install", "--python", str(PYTHON), "--no-deps", "--torch-backend", "cpu", TORCH]
    if subprocess.call([PYTHON, *PIP_INSTALL, "uv"]) or subprocess.call([PYTHON, *with_uv]):
        sys.exit("PyTorch's build without CUDA could not be installed, as shown above; check the network.")


def install(target: str) -> None:
    """Install ".", ".[test]" or ".[encoder]", once for each state of the requirements."""
    requirements = (ROOT / "requirements.txt").read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    stamp = ENVIRONMENT / f"installed-{hashlib.sha256(requirements).hexdigest()[:12]}{target.strip('.')}"
    if stamp.exists() and PYTHON.exists():
        return
    if not is_usable():
        create_environment()
    print("Installing into .venv. This takes a few minutes, once.", flush=True)
    if target == ".[encoder]" and sys.platform == "linux":
        install_torch_without_cuda()
    if subprocess.call([PYTHON, *PIP_INSTALL, "-r", "requirements.txt", "-e", target], cwd=ROOT):
        sys.exit(
            "The installation failed, as shown above. If a download failed, try again; if a package could not be "
            "found or built, see the README for the systems that are supported."
        )
    # It says why if it fails, and all but one topic engine works without it.
    subprocess.call([PYTHON, "install_gensim.py"], cwd=ROOT)
    stamp.touch()


def main(arguments: list[str]) -> int:
    """Run the app or the tests, and return their exit status."""
    if arguments[:1] == ["test"]:
        install(".[test]")
        return subprocess.call([PYTHON, "-m", "pytest", *TWO_WORKERS, *arguments[1:]], cwd=ROOT)
    if arguments == ["encoder"]:
        install(".[encoder]")
        print("The encoder's libraries are installed. A model is downloaded when you first ask for one.")
        return 0
    install(".")
    try:
        return subprocess.call([PYTHON, "-m", "stylo_core", "app", *arguments])
    except KeyboardInterrupt:
        return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
