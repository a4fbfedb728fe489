"""Install gensim, which `--engine gensim` needs, for the Python that runs this file.

gensim 4.4.0 has no wheel past Python 3.13, and pip cannot build it, since its source archive holds C files that are too
old. So, unless a newer release has a wheel, they are made again from their Cython sources. That needs a C++ compiler.
"""

import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

VERSION = "4.4.0"
PIP = [sys.executable, "-m", "pip", "--quiet"]


def pip(*arguments: str | Path) -> None:
    """Run pip, and show what it printed only if it fails."""
    subprocess.run([*PIP, *arguments], capture_output=True, check=True, text=True, errors="replace")


def unpacked_source(folder: Path) -> Path:
    """Download gensim's source archive into a folder, and return the folder that it unpacks to."""
    pip("download", "--no-deps", "--no-binary=gensim", f"--dest={folder}", f"gensim=={VERSION}")
    with tarfile.open(folder / f"gensim-{VERSION}.tar.gz") as archive:
        archive.extractall(folder, filter="data")
    return folder / f"gensim-{VERSION}"


def make_buildable(source: Path) -> None:
    """Delete the old C files, so that gensim's own set-up makes new ones.

    The archive lacks the Cython source of `fastss`, its edit distance, which no topic model uses. That is left out,
    with the one class that imports it, and the version says so.
    """
    for cython_file in source.rglob("*.pyx"):
        for suffix in (".c", ".cpp"):
            cython_file.with_suffix(suffix).unlink(missing_ok=True)
    replace_in(source / "setup.py", "('gensim.similarities.fastss', 'gensim/similarities/fastss.c'),", "")
    replace_in(source / "setup.py", f"version='{VERSION}'", f"version='{VERSION}+nofastss'")
    replace_in(source / "gensim/similarities/__init__.py", "from .levenshtein import LevenshteinSimilarityIndex", "")


def replace_in(file: Path, old: str, new: str) -> None:
    """Replace some text in a file."""
    file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")


def main() -> int:
    """Return 1 if gensim could not be installed."""
    try:
        pip("install", "--only-binary=gensim", f"gensim>={VERSION}")
    except subprocess.CalledProcessError:
        print("Building gensim from its source. This takes a minute or two, once.", flush=True)
        try:
            with tempfile.TemporaryDirectory() as scratch:
                source = unpacked_source(Path(scratch))
                make_buildable(source)
                pip("install", source)
        except subprocess.CalledProcessError as error:
            print(*error.stderr.splitlines()[-20:], sep="\n", file=sys.stderr)
            print(
                "gensim could not be built, as shown above. Everything works without it, except its own topic engine. "
                f"For that, install a C++ compiler and run: {sys.executable} {Path(__file__).resolve()}",
                file=sys.stderr,
            )
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
