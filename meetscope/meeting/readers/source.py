"""A file on its way in: its bytes, and those bytes as text or XML."""

import io
import zipfile
import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import chardet
from lxml import etree

from meetscope.errors import MAX_TRANSCRIPT_BYTES, BadFileError

Element = etree._Element
WEB_SUFFIXES = (".html", ".htm")
_BAD_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)


@dataclass(frozen=True)
class Source:
    path: Path
    data: bytes

    @classmethod
    def load(cls, path: Path) -> Self:
        if path.suffix.lower() == ".whisper":
            return cls(path, _macwhisper_json(path))
        _check_size(path.stat().st_size)
        return cls(path, path.read_bytes())

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @cached_property
    def text(self) -> str:
        """The file's text with plain newlines, or nothing if it is not text."""
        text = self._word_text() if self.suffix == ".docx" else _decoded(self.data)
        if self.suffix in WEB_SUFFIXES:
            text = _page_text(text)
        text = text.lstrip("\ufeff").replace("\xa0", " ")
        return text.replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def lines(self) -> list[str]:
        """Stripped. A Markdown fence around pasted text counts as an empty line."""
        return ["" if line.startswith("```") else line.strip() for line in self.text.split("\n")]

    def xml(self) -> Element:
        """The root element. Nothing is fetched, and no entity is expanded."""
        parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True)
        try:
            root = etree.fromstring(self.data.lstrip(), parser)
        except etree.XMLSyntaxError as error:
            raise BadFileError(f"its XML is broken: {error.msg}") from error
        declarations = root.getroottree().docinfo.internalDTD
        if declarations is not None and declarations.entities():
            raise BadFileError("its XML declares entities, which are never expanded")
        return root

    def _word_text(self) -> str:
        import docx.table

        try:
            with zipfile.ZipFile(io.BytesIO(self.data)) as package:
                _check_size(sum(part.file_size for part in package.infolist()))
            document = docx.Document(io.BytesIO(self.data))
        except (*_BAD_ZIP, KeyError, ValueError, etree.XMLSyntaxError) as error:
            raise BadFileError("it is not a whole Word document") from error
        return "\n\n".join(
            "\n".join("\t".join(cell.text for cell in row.cells) for row in block.rows)
            if isinstance(block, docx.table.Table)
            else block.text
            for block in document.iter_inner_content()
        )


def _macwhisper_json(package: Path) -> bytes:
    """MacWhisper saves a zip, with the transcript as JSON beside the sound."""
    try:
        with zipfile.ZipFile(package) as members:
            _check_size(members.getinfo("metadata.json").file_size)
            return members.read("metadata.json")
    except (*_BAD_ZIP, KeyError) as error:
        raise BadFileError("it is not a whole MacWhisper file") from error


def _page_text(markup: str) -> str:
    page = etree.fromstring(markup.encode(), etree.HTMLParser(encoding="utf-8"))
    if page is None:
        return ""
    etree.strip_elements(page, "head", "script", "style", etree.Comment, with_tail=False)
    for element in page.iter("p", "br", "div", "li", "tr", "td", "h1", "h2", "h3", "h4"):
        element.tail = ("\t" if element.tag == "td" else "\n") + (element.tail or "")
    return "".join(page.itertext())


def _decoded(data: bytes) -> str:
    encoding = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
    return data.decode(encoding, "replace") if encoding else ""


def _check_size(size: int) -> None:
    if size > MAX_TRANSCRIPT_BYTES:
        raise BadFileError(
            f"it holds {size / 2**20:,.0f} MB, and the limit for a transcript is "
            f"{MAX_TRANSCRIPT_BYTES // 2**20} MB"
        )
