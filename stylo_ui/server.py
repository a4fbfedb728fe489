"""What is set up once for each server. app.py hands it to Streamlit, however the dashboard is started."""

import contextlib
import threading
import webbrowser
from collections.abc import AsyncIterator

import streamlit as st
from starlette.middleware import Middleware

from stylo_core.runtime.hosting import is_loopback
from stylo_ui import visitors, warmup
from stylo_ui.compat import altair, starlette, streamlit
from stylo_ui.gate import Gate

MIDDLEWARE = [Middleware(Gate)]


@contextlib.asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    """Prepare the server, after Streamlit's runtime has started and before the first request is answered."""
    altair.validate_only_whole_charts()
    starlette.keep_uploads_in_memory()
    streamlit.skip_garbage_collection_after_runs()
    streamlit.watch_downloads(visitors.note_download)
    visitors.kept_minutes()  # A bad value stops the start, and not the freeing of uploads later on.
    visitors.start_freeing_departed()
    warmup.start()
    if not st.get_option("server.headless"):
        _open_browser()
    yield


def _open_browser() -> None:
    """Streamlit does this for a plain script, but not for an `st.App`."""
    address = st.get_option("server.address")
    host = address if is_loopback(address) and ":" not in address else "localhost"
    url = f"http://{host}:{st.get_option('server.port')}/{st.get_option('server.baseUrlPath').strip('/')}"
    threading.Thread(target=webbrowser.open, args=(url,), name="open the browser", daemon=True).start()
