"""Damaged files give a work or a message: never another error, a hang, or a look at a file or a host."""

import faulthandler
import importlib.util
import io
import json
import os
import random
import re
import sys
import zipfile

import pytest
from intake_samples import CONLLU, MAIL, PLAY, SAVED, TEXT, as_pdf, as_tar, load, zipped

from stylo_core.corpus.structure import offered, restructured
from stylo_core.errors import StyloError
from stylo_core.io.saving import save_corpus

ROUNDS = int(os.environ.get("STYLO_FUZZ_ROUNDS", "40"))
SECONDS_TO_A_HANG = 120
SPLINTERS = [
    *(b"<", b">", b"</p>", b"<w>", b"<choice/>", b"<app/>", b"<lb break='no'/>", b"&x;", b"&#0;", b"]]>", b'"', b"\\"),
    *(
        b"{",
        b"}",
        b"[",
        b"\t",
        b"\n",
        b"\n\n",
        b"\r",
        b"\0",
        b"\xff",
        b"-",
        b"-1",
        b"9" * 30,
        b"null",
        b"_",
        b"\nACT I\n",
    ),
    *(sign.encode() for sign in "\u0301…—²İſ\u00ad«»第"),
]
PLAIN_PLAY = b"ACT I\n\nSCENE I.\n\nZOE. Late [sits].\n\nBOB. So-\nso.\n\nSCENE II.\n\nZOE. Yes.\n\nBOB. No.\n"
SAMPLES = {
    "play.xml": lambda: PLAY,
    "play.txt": lambda: PLAIN_PLAY,
    "a.conllu": lambda: CONLLU,
    "a.eml": lambda: MAIL,
    "a.mbox": lambda: b"From a Mon May  3 09:00:00 2004\n" + MAIL,
    "a.json": lambda: json.dumps([{"text": "One two", "meta": {"year": 1880}}, {"text": ["Three"]}]).encode(),
    "a.tsv": lambda: b'file\ttext\tyear\na\t"One," ' + TEXT[:150] + b"\t1880\n",
    "table.txt": lambda: b'"A_a" "B_b"\n"the" 1.5 2.25\n"of" 0.5 0.75\n"to" 0.25 0\n',
    "a.pdf": lambda: as_pdf(furniture=True, pageCompression=0, invariant=1),
    "a.tar": lambda: as_tar({"a/b.txt": TEXT}, "w")[:2048],
    "saved.zip": lambda: save_corpus(load({"a.xml": PLAY, "b.conllu": CONLLU})),
    **{
        path.name: path.read_bytes
        for path in sorted(SAVED.iterdir())
        if path.stem in ("pandoc", "metadata", "source")
        or (path.name == "libreoffice.doc" and importlib.util.find_spec("unword"))
    },
}
accesses = None


def note_access(event, arguments):
    # Python opens its own modules as it goes.
    is_code = event == "open" and str(arguments[0]).startswith((sys.prefix, sys.base_prefix, *filter(None, sys.path)))
    if accesses is not None and event.startswith(("open", "socket.", "subprocess.", "urllib.")) and not is_code:
        accesses.append((event, arguments))


sys.addaudithook(note_access)


def damaged(data, chance):
    """With a few pieces cut, repeated or put in. A zip is mostly damaged inside, or it would never be opened."""
    if data.startswith(b"PK") and chance.random() < 0.9:
        archive = zipfile.ZipFile(io.BytesIO(data))
        parts = {name: archive.read(name) for name in archive.namelist()}
        name = chance.choice([name for name in parts if re.search(r"content|document|sheet1|ch0|json|csv", name)])
        return zipped(parts | {name: damaged(parts[name], chance)})
    for _ in range(chance.randint(1, 3)):
        start = chance.randrange(len(data) + 1)
        end = start + chance.choice([0, 1, 1, 5, 40])
        piece = chance.choice([b"", data[start:end] * 3, chance.choice(SPLINTERS), chance.randbytes(end - start)])
        data = data[:start] + piece + data[end:]
    return data


def use(name, data):
    try:
        corpus = load({name: data})
    except StyloError:
        return
    for work in corpus.works:
        assert all(0 <= division.start <= division.end <= len(work.text) for division in work.divisions)
    offer = offered(corpus)
    for option in ("split_by", "keep", "spelling"):
        for value in getattr(offer, option):
            try:
                restructured(corpus, **{option: value})
            except StyloError:
                continue
    if corpus.works[0].text:
        assert [work.text for work in load({"again.zip": save_corpus(corpus)}).works] == [w.text for w in corpus.works]


@pytest.mark.parametrize("name", SAMPLES)
def test_damage_gives_a_work_or_a_message(name, monkeypatch):
    global accesses
    # Damage can call for a codec that was never imported, whose bytecode would count as a file written.
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    sound = SAMPLES[name]()
    use(name, sound)
    chance = random.Random(name)
    accesses = []
    faulthandler.dump_traceback_later(SECONDS_TO_A_HANG, exit=True, file=sys.__stderr__)
    try:
        for _ in range(ROUNDS):
            use(name, damaged(sound, chance))
        assert accesses == []
    finally:
        accesses = None
        faulthandler.cancel_dump_traceback_later()
