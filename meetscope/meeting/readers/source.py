"""A file on its way in: its bytes, and those bytes as text or XML."""

import io
import re
import zipfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from charset_normalizer import from_bytes
from lxml import etree

from meetscope.errors import MAX_TRANSCRIPT_BYTES, BadFileError

Element = etree._Element


@dataclass(frozen=True)
class Source:
    path: Path
    data: bytes

    @classmethod
    def load(cls, path: Path) -> Self:
        _check_size(path.stat().st_size)
        return cls(path, path.read_bytes())

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @cached_property
    def text(self) -> str:
        """The file's text with plain newlines, or nothing if it is not text."""
        text = self._word_text() if self.suffix == ".docx" else from_bytes(self.data).best()
        return re.sub("\r\n?", "\n", str(text or "").lstrip("\ufeff").replace("\xa0", " "))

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
        import docx

        try:
            with zipfile.ZipFile(io.BytesIO(self.data)) as package:
                _check_size(sum(part.file_size for part in package.infolist()))
            document = docx.Document(io.BytesIO(self.data))
        except (zipfile.BadZipFile, KeyError, ValueError, etree.XMLSyntaxError) as error:
            raise BadFileError("it is not a whole Word document") from error
        return "\n\n".join(paragraph.text for paragraph in document.paragraphs)


def _check_size(size: int) -> None:
    if size > MAX_TRANSCRIPT_BYTES:
        raise BadFileError(
            f"it holds {size / 2**20:,.0f} MB, and the limit for a transcript is "
            f"{MAX_TRANSCRIPT_BYTES // 2**20} MB"
        )
