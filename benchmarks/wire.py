"""A visitor without a browser, who speaks Streamlit's protocol over its WebSocket and draws nothing."""

import contextlib
import time
from urllib.parse import urlencode

from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import connect


@contextlib.contextmanager
def tab_at(url, page, **query):
    """Open a page of the server at `url`, and yield its `Tab` when the page has been sent."""
    address = url.replace("http", "ws", 1) + "/_stcore/stream"
    with connect(address, subprotocols=["streamlit"], proxy=None, max_size=None) as socket:
        tab = Tab(socket, page, urlencode(query))
        tab.run()
        yield tab


class Tab:
    """One session on one page. Of its controls, only the sliders can be used.

    Attributes
    ----------
    commands
        The command lines that the page last showed.
    faults
        How many warnings and errors it has shown.
    """

    def __init__(self, socket, page, query):
        self.commands = []
        self.faults = 0
        self._socket = socket
        self._page = page
        self._query = query
        self._sliders = {}
        self._places = {}

    def room(self, label):
        """How many steps a slider's last thumb can go: to the left, and to the right."""
        slider = self._sliders[label]
        *others, place = self._places[label]
        return int(place - max([slider.min, *others])), int(slider.max - place)

    def jump(self, label, steps):
        """Move a slider's last thumb. Return the seconds until the whole page has arrived again."""
        before = self.commands
        self._places[label][-1] += steps
        started = time.perf_counter()
        self.run()
        seconds = time.perf_counter() - started
        assert self.commands != before, f"moving {label} changed nothing"
        return seconds

    def run(self):
        """Ask for the page with the sliders where they stand, and read it to its end."""
        request = BackMsg()
        request.rerun_script.page_name = self._page
        request.rerun_script.query_string = self._query
        request.rerun_script.widget_states.widgets.extend(map(self._state_of, self._sliders))
        self._socket.send(request.SerializeToString())

        self.commands = []
        while True:
            message = ForwardMsg.FromString(self._socket.recv(timeout=240))
            if message.HasField("script_finished"):
                return
            if message.HasField("page_info_changed"):
                self._query = message.page_info_changed.query_string
            self._note(message.delta.new_element)

    def _note(self, element):
        if element.HasField("slider"):
            self._sliders[element.slider.label] = element.slider
            self._places.setdefault(element.slider.label, list(element.slider.default))
        elif element.HasField("code"):
            self.commands.append(element.code.code_text)
        elif element.HasField("exception") or element.alert.format in (Alert.ERROR, Alert.WARNING):
            self.faults += 1

    def _state_of(self, label):
        slider = self._sliders[label]
        state = WidgetState(id=slider.id)
        if slider.options:
            state.string_array_value.data.extend(slider.options[int(place)] for place in self._places[label])
        else:
            state.double_array_value.data.extend(self._places[label])
        return state
