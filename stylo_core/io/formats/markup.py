"""The running text of a tree of elements, for every format that is XML or HTML inside."""

import html.entities
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import accumulate

from lxml import etree

from stylo_core.errors import StyloError
from stylo_core.io.formats.document import Document

type Element = etree._Element

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"

# Signs that stand in the text until its spaces are set. None can occur in XML, and none is white space.
PARAGRAPH = "\x00"
JOIN = "\x01"
"""A word goes on across this place: the spaces around it go, and so does a hyphen before it."""
GLUE = "\x02"
"""The spaces around this place go."""
WORD_BREAK = "\x03"
"""A space, if a word would otherwise run into what stands before it."""

UNKNOWN_ENTITY = re.compile("\U000f0000([^\U000f0001]*)\U000f0001")
"""What `parse_xml` leaves of an entity that is defined outside the file. The group is its name."""

_NEEDED_BREAK = re.compile(rf"{WORD_BREAK}(?<=[^\s\x00-\x03'\"’(\[{{“‘«-]{WORD_BREAK})(?={WORD_BREAK}*[\w(\[“«])")
_ENTITY = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos);)([A-Za-z][\w.-]{0,60});")
_OWN_ENTITY = re.compile(rb"<!ENTITY\s+([\w.-]+)\s+[\"']")
_PARAMETER_ENTITY = re.compile(rb"(?<=[>\[;])(\s*+)%[\w.-]+;")
# A file that is labelled ISO-8859-1 means Windows-1252, and so does `&#146;`, as the HTML standard lays down.
_CONTROL = re.compile("[\x80-\x9f]")


@dataclass(frozen=True)
class Span:
    """An element, and the offsets of its words in the text."""

    element: Element
    start: int
    end: int


@dataclass(frozen=True)
class Markup:
    """What a format's elements mean. Each is known by its name without a namespace.

    Attributes
    ----------
    blocks
        The elements that are paragraphs of their own.
    is_aside
        Whether an element's words are not the work's. They count as cut.
    sign
        What stands for an element's opening tag, as a line feed does for a line break.
    unseen
        The elements that hold no words of a reader's at all.
    heading_level
        1 for a heading of the highest level, and so on; 0 for any other paragraph.
    """

    blocks: Collection[str]
    is_aside: Callable[[Element, str], bool]
    sign: Callable[[Element, str], str]
    unseen: Collection[str] = ()
    heading_level: Callable[[Element], int] = lambda _: 0

    def read(self, root: Element) -> Document:
        """The text under an element, and its headings."""
        text, cut, spans = self.walk(root, self.blocks)
        headings = []
        for span in spans:
            if level := self.heading_level(span.element):
                headings.append((level, with_spaces_set(text[span.start : span.end])))
        return Document(with_spaces_set(text), cut, headings=tuple(headings))

    def walk(self, root: Element, located: Collection[str]) -> tuple[str, int, list[Span]]:
        """Gather the text under an element.

        Parameters
        ----------
        root
            Any element.
        located
            The names of the elements whose offsets are wanted.

        Returns
        -------
        text : str
            It still has to go through `with_spaces_set`.
        cut : int
            The number of words in asides.
        spans : list of Span
            Of the located elements outside asides, in the order in which they open.
        """
        pieces = []
        cut = 0
        openings: dict[Element, int] = {}
        closings: dict[Element, int] = {}
        walker = etree.iterwalk(root, events=("start", "end"))
        for event, element in walker:
            name = name_of(element)
            if name in self.blocks:
                pieces.append(PARAGRAPH)
            if event == "end":
                if name in located:
                    closings[element] = len(pieces)
                pieces.append(element.tail or "")
            elif name in self.unseen:
                walker.skip_subtree()
            elif self.is_aside(element, name):
                cut += count_words(element)
                pieces.append(self.sign(element, name))
                walker.skip_subtree()
            else:
                pieces.append(self.sign(element, name))
                if name in located:
                    openings[element] = len(pieces)
                pieces.append(element.text or "")
        offsets = list(accumulate(map(len, pieces), initial=0)) if openings else []
        spans = [Span(element, offsets[first], offsets[closings[element]]) for element, first in openings.items()]
        return _CONTROL.sub(_as_windows_1252, "".join(pieces)), cut, spans


def _as_windows_1252(control: re.Match[str]) -> str:
    return control[0].encode("latin-1").decode("cp1252", "ignore") or control[0]


def with_spaces_set(text: str) -> str:
    """Turn the signs that a walk leaves into spaces and paragraph breaks."""
    if JOIN in text:
        text = "".join(piece.strip().strip(WORD_BREAK).removesuffix("-") for piece in text.split(JOIN))
    if GLUE in text:
        text = "".join(piece.strip().strip(WORD_BREAK) for piece in text.split(GLUE))
    if WORD_BREAK in text:
        text = _NEEDED_BREAK.sub(" ", text).replace(WORD_BREAK, "")
    paragraphs = (re.sub(r"\n\s+", "\n", paragraph.strip()) for paragraph in text.split(PARAGRAPH))
    return "\n\n".join(filter(None, paragraphs))


def name_of(element: Element) -> str:
    """An element's name without its namespace."""
    return element.tag.rpartition("}")[2]


def count_words(element: Element) -> int:
    """The number of words under an element."""
    return len(" ".join(element.itertext()).split())


class _EmptyResolver(etree.Resolver):
    """Stands in for every other file. With `collect_ids` off, libxml2 asks for the DTD whatever `load_dtd` says."""

    def resolve(self, url: str, public_id: str, context: object) -> object:
        """Give a blank file. After `resolve_empty`, lxml would go on to open the real one."""
        return self.resolve_string(" ", context)


def parse_xml(data: bytes) -> Element:
    """Parse XML without loading a DTD or any other file.

    Parameters
    ----------
    data
        The file. Entities that it spells out itself are expanded, and libxml2 bounds their growth. Those that HTML
        shares with the ISO sets, such as `&eacute;`, are known too. Any other matches `UNKNOWN_ENTITY` in the tree.

    Returns
    -------
    Element
        The root. An `xml:id` may occur twice under it.
    """
    parser = etree.XMLParser(
        resolve_entities="internal", no_network=True, remove_comments=True, remove_pis=True, collect_ids=False
    )
    parser.resolvers.add(_EmptyResolver())
    try:
        return etree.fromstring(_self_contained(data), parser)
    except etree.XMLSyntaxError as error:
        raise StyloError(f"Its XML cannot be read ({error.msg}); mend it there.") from error


def _self_contained(data: bytes) -> bytes:
    """The file without its references to a DTD's entities."""
    declared = set(_OWN_ENTITY.findall(data))

    def characters(reference: re.Match[bytes]) -> bytes:
        if reference[1] in declared:
            return reference[0]
        name = reference[1].decode()
        meaning = html.entities.html5.get(f"{name};", f"\U000f0000{name}\U000f0001")
        return b"".join(b"&#%d;" % ord(letter) for letter in meaning)

    if b"<!ENTITY" in data:
        end = data.rfind(b"<!ENTITY")
        end += max(data[end:].find(b"]"), 0)
        data = _PARAMETER_ENTITY.sub(rb"\1", data[:end]) + data[end:]
    return _ENTITY.sub(characters, data)
