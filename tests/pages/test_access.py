import os
import subprocess
import threading
import time
from unittest.mock import MagicMock, patch

import pytest
import streamlit as st
from driving import opened, said, sound
from needs import ROOT
from streamlit.runtime.secrets import Secrets
from streamlit.testing.v1 import AppTest
from streamlit.testing.v1.util import patch_config_options

from stylo_core.io.limits import LIMITS
from stylo_core.runtime import jobs
from stylo_core.runtime.cache import cached
from stylo_core.runtime.identity import Owner
from stylo_ui import access, visitors, waiting
from stylo_ui.belongings import Upload
from stylo_ui.frame import PAGES


def enter(app, guess):
    app.text_input[0].set_value(guess)
    return sound(app.button[0].click().run())


@pytest.mark.parametrize("title", PAGES)
def test_every_page_shows_only_the_password_field(title, monkeypatch):
    monkeypatch.setenv("STYLO_PASSPHRASE", "sésame")
    app = opened(title)
    assert [one.label for one in app.text_input] == ["Passphrase"]
    assert [one.value for one in app.title] == ["Stylo Lab"]
    assert "This site is private" in said(app) and len(app.markdown) == 1 and not app.sidebar.children


BROKEN = {
    "unquoted": b"STYLO_PASSPHRASE = open sesame",
    "curly quotes": "STYLO_PASSPHRASE = “open sesame”".encode(),
    "UTF-16": 'STYLO_PASSPHRASE = "open sesame"'.encode("utf-16"),
    "under a heading": b'[general]\nSTYLO_PASSPHRASE = "open sesame"',
    "lower case": b'stylo_passphrase = "open sesame"',
    "blank": b'STYLO_PASSPHRASE = ""',
    "a list": b'STYLO_PASSPHRASE = ["open", "sesame"]',
}


@pytest.fixture
def secrets_file(tmp_path, monkeypatch):
    """In the working folder, where both Streamlit and the launcher look."""
    path = tmp_path / ".streamlit" / "secrets.toml"
    path.parent.mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(st, "secrets", Secrets())
    monkeypatch.setattr(Secrets, "_maybe_install_file_watchers", lambda _: None)
    with patch_config_options({"secrets.files": [str(path)]}), patch.dict(os.environ):
        yield path


@pytest.mark.parametrize("content", BROKEN.values(), ids=BROKEN)
def test_a_broken_secret_keeps_the_app_closed(content, secrets_file, lab):
    secrets_file.write_bytes(content)
    app = opened("Corpus")
    assert "The app is closed" in said(app) and "sesame" not in said(app)
    assert not app.sidebar.children and not app.text_input
    assert "The app is closed" in lab("app", status=2)


def test_the_launcher_takes_a_passphrase_from_the_secrets(secrets_file, folder, lab, monkeypatch):
    started = []
    monkeypatch.setattr(os, "execv", lambda _, command: started.append(command))
    monkeypatch.setattr(subprocess, "call", lambda command: started.append(command) or 0)
    assert "without a passphrase" in lab("app", folder, "--address", "0.0.0.0", status=2)
    secrets_file.write_text('STYLO_PASSPHRASE = "open sesame"')
    lab("app", folder, "--address", "0.0.0.0")
    assert "--server.address=0.0.0.0" in started[0]


def test_a_secret_works_too_and_a_wrong_guess_is_slow():
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=60)
    app.secrets["STYLO_PASSPHRASE"] = "sésame"
    app.run()
    started = time.monotonic()
    assert not enter(app, "sesame").sidebar.children and time.monotonic() - started >= access.PAUSE_SECONDS
    assert enter(app, "sésame").sidebar.children


def test_a_short_job_gets_a_turn_in_the_middle_of_a_long_one(monkeypatch):
    monkeypatch.setattr(waiting, "st", MagicMock())
    monkeypatch.setattr(waiting, "_turns", threading.Semaphore(1))
    had_a_turn = threading.Event()

    def short_job():
        with waiting.working("Judging", heavy=True):
            had_a_turn.set()

    with waiting.working("Scoring", heavy=True):
        threading.Thread(target=short_job, daemon=True).start()
        assert not had_a_turn.wait(0.1)
        assert any(jobs.checkpoint() or had_a_turn.wait(0.05) for _ in range(200))


def test_visitors_who_wait_for_one_result_do_not_hold_up_its_turns(monkeypatch):
    monkeypatch.setattr(waiting, "st", MagicMock())
    monkeypatch.setattr(waiting, "_turns", threading.Semaphore(1))
    owner = Owner.new()

    @cached()
    def one_result(owner):
        return [time.sleep(0.05) or jobs.report("Step", step, 3) for step in range(3)]

    def visit():
        with waiting.working("Judging", heavy=True):
            one_result(owner)

    guests = [threading.Thread(target=visit, daemon=True) for _ in range(3)]
    for step in (threading.Thread.start, lambda guest: guest.join(10)):
        list(map(step, guests))
    assert not any(guest.is_alive() for guest in guests)


@pytest.mark.parametrize("is_local", [True, False])
def test_a_departed_guests_upload_is_freed_after_the_set_time_and_ones_own_is_kept(is_local, monkeypatch):
    monkeypatch.setenv("STYLO_KEEP_MINUTES", "90")
    guest = visitors.Visitor(is_local=is_local, upload=Upload((("A_b.txt", b"so it was"),), LIMITS))
    monkeypatch.setattr(visitors, "_visitors", {"token": guest})
    owners = [guest.upload.owner]
    length = cached()(len)
    length(owners)
    visitors.free_departed(time.monotonic() + 89 * 60)
    assert guest.upload and length.peek(owners)
    visitors.free_departed(time.monotonic() + 91 * 60)
    assert [bool(kept) for kept in (guest.upload, length.peek(owners), visitors._visitors)] == [is_local] * 3
