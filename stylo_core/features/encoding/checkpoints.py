"""Which pretrained model is meant, and where its files are. Only `fetch` uses the network, and it sends no text."""

import fnmatch
import hashlib
import importlib.util
import json
import os
import re
from dataclasses import dataclass
from pathlib import Path

from stylo_core.errors import StyloError
from stylo_core.runtime import jobs
from stylo_core.runtime.cache import cached
from stylo_core.runtime.identity import digest

AUTO = "auto"
NOT_INSTALLED = (
    "The encoder's libraries are not installed; run “python start.py encoder”, or install the extra “encoder” with pip."
)
_LIBRARIES = ("torch", "transformers")
# Settings, a vocabulary and numbers: no code, and no pickles.
_VOCABULARIES = ("tokenizer.json", "vocab.txt")
_WEIGHTS = "model*.safetensors"
_FILES = ["config.json", *_VOCABULARIES, "tokenizer_config.json", _WEIGHTS, "model.safetensors.index.json"]
_HUB_NAME = re.compile(r"(\w[\w.-]*(?:/\w[\w.-]*)?)(?:@([\w.-]+))?")


@dataclass(frozen=True)
class Checkpoint:
    """One version of one pretrained model.

    Attributes
    ----------
    name
        Its name on Hugging Face, or its folder's.
    revision
        Its commit, or a hash of its folder's files.
    folder
        Where it is, if the user gave a folder.
    megabytes
        The size of its download, if that is known beforehand.
    """

    name: str
    revision: str
    folder: str | None = None
    megabytes: int | None = None

    @property
    def key(self) -> str:
        """What stands for it in a pack and in the cache."""
        return f"{self.name}@{self.revision}"


ROBERTA = Checkpoint("FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b", megabytes=500)
XLM_ROBERTA = Checkpoint("FacebookAI/xlm-roberta-base", "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089", megabytes=1125)


def checkpoint_for(choice: str | None, language: str) -> Checkpoint:
    """The model that a user means.

    Parameters
    ----------
    choice
        "auto" or None, a folder, or a name on Hugging Face, with "@" and a revision if wanted. A name that `auto`
        does not know is fetched now, unless it has been already, since only its files tell its revision.
    language
        The corpus's ISO 639 code, by which "auto" chooses.
    """
    if choice is None or choice == AUTO:
        return ROBERTA if language == "en" else XLM_ROBERTA
    for known in (ROBERTA, XLM_ROBERTA):
        if choice in (known.name, known.key):
            return known
    folder = Path(choice).expanduser()
    if folder.is_dir():
        return _in_folder(folder.resolve())
    match = _HUB_NAME.fullmatch(choice)
    if not match:
        raise StyloError(f"The encoder “{choice}” is no folder; give auto, a folder, or a name such as {ROBERTA.name}.")
    asked = Checkpoint(match[1], match[2] or "main")
    return Checkpoint(asked.name, (local_files(asked) or fetch(asked)).name)


def is_installed() -> bool:
    """Whether the libraries of the extra `encoder` are there."""
    return all(importlib.util.find_spec(library) for library in _LIBRARIES)


def local_files(checkpoint: Checkpoint) -> Path | None:
    """The folder of a model's files, or None if they have yet to be fetched.

    Raises
    ------
    StyloError
        If the libraries are not installed.
    """
    if not is_installed():
        raise StyloError(NOT_INSTALLED)
    if checkpoint.folder:
        return Path(checkpoint.folder)
    from huggingface_hub import snapshot_download

    try:
        folder = snapshot_download(
            checkpoint.name, revision=checkpoint.revision, allow_patterns=_FILES, local_files_only=True
        )
    except OSError, ValueError:
        return None
    return Path(folder) if _is_complete(os.listdir(folder)) else None


def fetch(checkpoint: Checkpoint) -> Path:
    """Download a model into Hugging Face's cache, after reporting its size, and return its folder."""
    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import HfHubHTTPError

    name = checkpoint.name
    try:
        files = snapshot_download(name, revision=checkpoint.revision, allow_patterns=_FILES, dry_run=True)
    except Exception as error:  # The hub's errors and its HTTP client's have no other base in common.
        raise _not_fetched(name, isinstance(error.__cause__ or error, HfHubHTTPError)) from error
    _check_complete([file.filename for file in files], name)
    jobs.report(f"Downloading {name} ({sum(file.file_size for file in files) / 1e6:,.0f} MB)", 0, 1)
    try:
        return Path(snapshot_download(name, revision=checkpoint.revision, allow_patterns=_FILES))
    except Exception as error:
        raise StyloError(f"The download of {name} broke off; check the network and the disk, and try again.") from error


def files_of(checkpoint: Checkpoint, *, may_fetch: bool) -> Path:
    """The folder of a model's files. If they are not on this machine, they are fetched only with `may_fetch`."""
    if folder := local_files(checkpoint):
        return folder
    if not may_fetch:
        raise StyloError(
            f"The encoder {checkpoint.name} has not been downloaded; add “--encoder auto” to fetch its "
            f"{checkpoint.megabytes or 0:,} MB."
        )
    return fetch(checkpoint)


def width_of(folder: Path) -> int:
    """The length of a model's vectors, without loading the libraries."""
    try:
        config = json.loads((folder / "config.json").read_bytes())
        return int(config.get("hidden_size") or config.get("dim") or config["n_embd"])
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise StyloError(f"{folder} describes no text encoder; choose one such as {ROBERTA.name}.") from error


def _not_fetched(name: str, was_answered: bool) -> StyloError:
    if was_answered:
        return StyloError(f"Hugging Face does not give out a model called {name}; check the name, or give a folder.")
    return StyloError(f"Hugging Face cannot be reached to fetch {name}; go online once, or give the model's folder.")


def _is_complete(files: list[str]) -> bool:
    has_vocabulary = any(name in files for name in _VOCABULARIES)
    return "config.json" in files and has_vocabulary and bool(fnmatch.filter(files, _WEIGHTS))


def _check_complete(files: list[str], name: str) -> None:
    if not _is_complete(files):
        raise StyloError(
            f"The encoder {name} lacks config.json, model.safetensors or a vocabulary (tokenizer.json or vocab.txt); "
            "choose a model that has them."
        )


def _in_folder(folder: Path) -> Checkpoint:
    _check_complete(os.listdir(folder), str(folder))
    paths = sorted(path for pattern in _FILES for path in folder.glob(pattern))
    hashes = [_hash_of(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in paths]
    return Checkpoint(folder.name, digest(hashes), str(folder))


@cached(on_disk=True)
def _hash_of(path: str, size: int, modified: int) -> str:
    """The last two arguments make a changed file be read again."""
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
