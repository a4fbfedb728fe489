"""Word 97 to 2003."""

import re

from stylo_core.errors import StyloError
from stylo_core.io.formats.document import Document

_HEADING = re.compile(r"^(#{1,9}) (.*)", re.M)
# Word leaves these where a note, a picture or a comment is anchored.
_ANCHORS = re.compile("[\x01-\x06\x08]")
# The properties that give a deletion's author and date (sprmCIbstRMarkDel, sprmCDttmRMarkDel). unword ignores them.
_TRACKED_DELETION = re.compile(rb"\x63\x48.\x00\x64\x68", re.S)
_SIGNS = str.maketrans({"\x07": "\n\n", "\x0b": "\n", "\x1e": "-", "\x1f": ""})


def read(data: bytes) -> Document:
    """The body of a document, without notes, headers and text boxes."""
    try:
        import unword
    except ImportError as error:
        raise StyloError("Old Word files cannot be read on this computer; save it as DOCX.") from error
    if _TRACKED_DELETION.search(data):
        raise StyloError("It has tracked deletions, which this old format hides among the text; save it as DOCX.")
    try:
        body = unword.parse_doc(data).body_text
    except KeyboardInterrupt, SystemExit:
        raise
    except BaseException as error:  # A panic in Rust is no Exception.
        raise StyloError("It is damaged, encrypted or older than Word 97; open it, and save it as DOCX.") from error
    body = _ANCHORS.sub("", body).translate(_SIGNS)
    headings = tuple((len(marks), words) for marks, words in _HEADING.findall(body))
    return Document(_HEADING.sub(r"\2", body), headings=headings)
