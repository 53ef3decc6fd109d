"""The zip of XML parts that xlsx, xlsm and ods files are, read within limits and without entities."""

import io
from collections.abc import Iterable, Iterator
from typing import IO, Any, BinaryIO, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from lxml import etree

from eduamvm_core.base.messages import Message
from eduamvm_core.base.progress import SAVING, Progress
from eduamvm_core.sheets import limits

Element = etree._Element

BLOCK = 2**18
_SAFELY: dict[str, Any] = {"resolve_entities": False, "no_network": True, "remove_comments": True}


class Package:
    """A zip of parts, whose names are matched without regard to case."""

    def __init__(self, data: bytes) -> None:
        self._zip = ZipFile(io.BytesIO(data))
        # Read in pieces, a part never gives more than it declares, so the declared sizes can be trusted.
        unpacked = sum(part.file_size for part in self._zip.infolist())
        limits.check_unpacked(
            unpacked, min(limits.UNPACKED_BYTES, max(limits.PIECE_BYTES, len(data) * limits.PACKING_RATIO))
        )
        if any(part.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for part in self._zip.infolist()):
            raise ValueError("packed by a method that no spreadsheet program uses")
        self._parts = {_key(part.filename): part for part in self._zip.infolist() if not part.is_dir()}

    def __contains__(self, name: str) -> bool:
        return _key(name) in self._parts

    def names(self) -> list[str]:
        """The names of all the parts."""
        return [part.filename for part in self._parts.values()]

    def size(self, name: str) -> int:
        """The bytes in a part, unpacked."""
        return self._parts[_key(name)].file_size

    def open(self, name: str) -> IO[bytes]:
        """A part as a file."""
        return self._zip.open(self._parts[_key(name)])

    def read(self, name: str) -> bytes:
        """The whole of a part."""
        limits.check_unpacked(self.size(name), limits.PIECE_BYTES)
        with self.open(name) as part:
            return part.read(self.size(name) + 1)  # without a size, zipfile unpacks all and only then cuts it short

    def tree(self, name: str) -> Element:
        """The root element of a part."""
        return parse(self.read(name))

    def blocks(self, name: str, progress: Progress, doing: Message) -> Iterator[bytes]:
        """A part, a block at a time."""
        with self.open(name) as part:
            while block := part.read(BLOCK):
                progress.report(part.tell() / self.size(name), doing)
                yield block

    def elements(self, name: str, tags: list[str], progress: Progress, doing: Message) -> Iterator[Element]:
        """Each such element as it ends, for a part too large to hold. The caller discards what it has seen."""
        parser = etree.XMLPullParser(tag=tags, **_SAFELY)
        unseen = nodes = 0
        waiting: list[Element] = []
        for block in self.blocks(name, progress, doing):
            parser.feed(block)
            ended = [cast(Element, element) for _, element in parser.read_events()]
            unseen = 0 if ended else unseen + len(block)
            limits.check_unpacked(unseen, limits.PIECE_BYTES)
            if (nodes := nodes + _nodes(block)) > limits.NODES:  # most have been discarded since
                held = (ended or waiting)[-1:]
                nodes = int(cast(float, held[0].xpath("count(//node()) + count(//@*)"))) if held else nodes
                limits.check_unpacked(nodes, limits.NODES // 2)
            if ended:
                _refuse_doctype(ended[0])
                # The newest must wait: the parser may still be writing the text that follows it.
                yield from [*waiting, *ended[:-1]]
                waiting = ended[-1:]
        parser.close()
        yield from waiting


class PackageWriter:
    """A copy of a package, in which some parts are written anew or left out."""

    def __init__(self, original: Package, file: BinaryIO) -> None:
        self._original = original
        self._zip = ZipFile(file, "w", ZIP_DEFLATED, compresslevel=2)  # the default takes three times as long
        self._settled: set[str] = set()
        self._size = 0

    def __enter__(self) -> "PackageWriter":
        return self

    def __exit__(self, *_: object) -> None:
        self._zip.close()

    def is_free(self, name: str) -> bool:
        """Whether a new part may have this name."""
        return name not in self._original and _key(name) not in self._settled

    def leave_out(self, name: str) -> None:
        """Keep a part out of the copy."""
        self._settled.add(_key(name))

    def write(self, name: str, blocks: Iterable[bytes], *, packed: bool = True) -> None:
        """Write a part, in place of any that the original has of that name."""
        self._settled.add(_key(name))
        with self._zip.open(name if packed else ZipInfo(name), "w") as part:
            before = self._size
            for block in blocks:
                self._size += len(block)
                limits.check_written(self._size, min(limits.UNPACKED_BYTES, before + limits.PART_BYTES))
                part.write(block)

    def copy_the_rest(self, progress: Progress) -> None:
        """Copy every part that has been neither written nor left out."""
        for name in progress.over(self._original.names(), SAVING):
            if _key(name) not in self._settled:
                self.write(name, self._original.blocks(name, progress.cancel_only(), SAVING))


def parse(xml: bytes | str) -> Element:
    """The root element of some XML, which may declare no entities."""
    limits.check_unpacked(_nodes(xml.encode() if isinstance(xml, str) else xml), limits.NODES)
    root = etree.fromstring(xml, etree.XMLParser(**_SAFELY))
    _refuse_doctype(root)
    return root


def serialise(root: Element) -> bytes:
    """An element as a whole XML file."""
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)


def discard(element: Element) -> None:
    """Take an element out of its tree, and free what it holds."""
    parent = element.getparent()
    if parent is not None:
        element.clear()  # without its children it leaves the tree far faster
        parent.remove(element)


def _nodes(xml: bytes) -> int:
    """At most."""
    return xml.count(b"<") + xml.count(b"=")


def _refuse_doctype(element: Element) -> None:
    if element.getroottree().docinfo.internalDTD is not None:
        raise ValueError("a document type can declare entities, and no spreadsheet program writes one")


def _key(name: str) -> str:
    return name.replace("\\", "/").lstrip("/").lower()
