"""These fail when a new Streamlit, Starlette or Altair has changed something that stylo_ui/compat reaches into."""

import inspect
import re
import tomllib
from pathlib import Path
from types import SimpleNamespace

import altair as alt
import pytest
import streamlit as st
from needs import ROOT
from packaging.requirements import Requirement
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from streamlit import runtime
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import ScriptRunContext
from streamlit.runtime.uploaded_file_manager import UploadedFileRec
from streamlit.web.server.starlette import starlette_routes

from stylo_ui.compat import altair, starlette
from stylo_ui.compat import streamlit as compat


@pytest.fixture
def managers(monkeypatch):
    fake = SimpleNamespace(
        media_file_mgr=MediaFileManager(MemoryMediaFileStorage("/media")),
        uploaded_file_mgr=MemoryUploadedFileManager("/upload"),
        session_id="tab",
    )
    monkeypatch.setattr(runtime, "get_instance", lambda: fake)
    monkeypatch.setattr(compat, "get_script_run_ctx", lambda: fake)
    monkeypatch.setattr("streamlit.runtime.media_file_manager._get_session_id", lambda: "tab")
    return fake


def test_a_chart_is_validated_whole_and_not_part_by_part():
    with alt.utils.schemapi.debug_mode(True):
        altair.validate_only_whole_charts()
        faulty = alt.Axis(labelLimit="wide")
        with pytest.raises(alt.utils.schemapi.SchemaValidationError):
            alt.Chart(alt.InlineData([])).mark_point().encode(alt.X("x:Q", axis=faulty)).to_dict()


def test_a_large_upload_stays_in_memory(monkeypatch):
    monkeypatch.setattr(MultiPartParser, "spool_max_size", MultiPartParser.spool_max_size)
    starlette.keep_uploads_in_memory()

    async def body():
        yield b'--b\r\nContent-Disposition: form-data; name="f"; filename="a"\r\n\r\n%s\r\n--b--' % bytes(3_000_000)

    parser = MultiPartParser(Headers({"Content-Type": "multipart/form-data; boundary=b"}), body())
    # A file in memory is written without waiting, so the parsing ends in one step, with no event loop.
    with pytest.raises(StopIteration) as finished:
        parser.parse().send(None)
    assert not finished.value.value["f"].file._rolled


def test_each_download_is_traced_to_its_session(managers):
    noted = []
    compat.watch_downloads(lambda *download: noted.append(download))
    media = managers.media_file_mgr
    urls = [
        media.add(b"now", "text/plain", "0"),
        media.execute_deferred(media.add_deferred(lambda: b"later", "text/plain", "1")),
    ]
    assert noted == [("tab", compat.media_id(url)) for url in urls]
    assert all(url.startswith(compat.MEDIA_ROUTE) for url in urls)


def test_uploads_are_measured_and_released(managers):
    file = UploadedFileRec("id", "a.txt", "text/plain", b"12345")
    managers.uploaded_file_mgr.add_file("tab", file)
    assert compat.uploaded_bytes("tab") == 5
    compat.release_uploads([file])
    assert compat.uploaded_bytes("tab") == 0


def test_the_runtime_has_the_names_and_routes_that_we_use():
    assert "is_history_navigation" in inspect.signature(ScriptRunContext.reset).parameters
    assert callable(runtime.Runtime.is_active_session) and callable(runtime.Runtime.clear_user_info_for_session)
    assert isinstance(st.get_option("runner.postScriptGC"), bool)
    assert f"/{starlette_routes._ROUTE_UPLOAD_FILE}" == compat.UPLOAD_ROUTE + "{session_id}/{file_id}"
    assert f"/{starlette_routes._ROUTE_MEDIA}" == compat.MEDIA_ROUTE + "{file_id:path}"
    assert f"/{starlette_routes.ROUTE_HEALTH}" == compat.HEALTH_ROUTE


def test_the_front_end_has_the_markup_that_we_adjust():
    ours = "".join(path.read_text("utf-8") for path in (ROOT / "stylo_ui" / "compat").glob("streamlit.[cj]s*"))
    names = set(re.findall(r'data-testid="?([\w-]+)', ours))
    scripts = b"".join(path.read_bytes() for path in (Path(st.__file__).parent / "static").rglob("*.js"))
    assert names and not [name for name in names if name.encode() not in scripts]


@pytest.mark.parametrize("package", ["streamlit", "starlette"])
def test_the_version_has_an_upper_bound(package):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    [wanted] = [one for one in map(Requirement, project["dependencies"]) if one.name == package]
    assert "<" in {bound.operator for bound in wanted.specifier}
