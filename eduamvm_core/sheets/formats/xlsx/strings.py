"""The texts that the cells of a workbook share."""

import re
from collections.abc import Iterable

from eduamvm_core.base.progress import READING, Progress
from eduamvm_core.sheets import limits
from eduamvm_core.sheets.formats.package import BLOCK, Package, discard
from eduamvm_core.sheets.formats.xlsx.markup import string_of, text_of

_PLAIN = re.compile(rb'<si><t(?: xml:space="preserve")?>([^<]*)</t></si>')
_AROUND = re.compile(rb'(?:<\?xml [^<>]*"(?:UTF|utf)-8"[^<>]*>\s*)?<sst [^<>]*></sst>\s*')


def shared_strings(package: Package, part: str, progress: Progress) -> list[str]:
    """The workbook's shared texts, in the order that cells refer to them."""
    limits.check_unpacked(package.size(part), limits.TEXT_BYTES)
    if package.size(part) > limits.PIECE_BYTES:  # counting them is far quicker than reading them
        starts = sum(block.count(b"<si") for block in package.blocks(part, progress, READING))
        limits.check_unpacked(starts, limits.TEXTS)
    strings = _plain_strings(package.blocks(part, progress, READING))
    if not strings:
        for item in package.elements(part, ["{*}si"], progress, READING):
            strings.append(string_of(item))
            discard(item)
            limits.check_unpacked(len(strings), limits.TEXTS)
    return strings


def _plain_strings(blocks: Iterable[bytes]) -> list[str]:
    """Five times as fast as by elements. Empty if any string has formatting or an unusual spelling."""
    strings: list[str] = []
    around = pending = b""
    for block in blocks:
        *parts, pending = _PLAIN.split(pending + block)
        around += b"".join(parts[::2])
        if len(around) + len(pending) > BLOCK:
            return []
        strings += [text_of(text.decode()) for text in parts[1::2]]
    return strings if _AROUND.fullmatch(around + pending) else []
