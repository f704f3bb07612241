"""A briefing as Markdown, as a Word document, and as a page that plays just its moments."""

import io
from typing import TYPE_CHECKING, Any

from meetscope.indexing.indexed_store import IndexedStore
from meetscope.sharing import markdown
from meetscope.sharing.briefing import Item, Section, item_view
from meetscope.sharing.clips import Span, padded
from meetscope.sharing.page import offline_page, sound_of
from meetscope.storage.catalogue import Entry
from meetscope.times import clock_text, date_text

if TYPE_CHECKING:
    from docx.text.paragraph import Paragraph

_BREATH = 0.3
"""Seconds of sound on either side of a quotation, so that no word is clipped."""


def as_markdown(title: str, sections: list[Section]) -> str:
    def line(section: Section, item: Item) -> str:
        parts = [
            item.start is not None and markdown.moment(item.start, section.address(item)),
            item.label and f"**{markdown.escaped(item.label)}:**",
            item.note and f"*{markdown.escaped(item.note)}*",
            *(markdown.said(quote.speaker, quote.text) for quote in item.quotes),
        ]
        return "- " + " ".join(part for part in parts if part)

    blocks = [f"# {markdown.escaped(title)}", _extent(sections)]
    for section in sections:
        blocks += [
            f"## {markdown.escaped(_heading(section))}",
            *map(markdown.escaped, section.remarks),
        ]
        blocks.append("\n".join(line(section, item) for item in section.items))
    return "\n\n".join(filter(None, blocks)) + "\n"


def as_word(title: str, sections: list[Section]) -> bytes:
    import docx

    document = docx.Document()
    about = document.core_properties
    about.title, about.author, about.comments = title[:255], "", ""
    document.add_heading(title, 0)
    document.add_paragraph(_extent(sections))
    for section in sections:
        document.add_heading(_heading(section), 1)
        for remark in section.remarks:
            document.add_paragraph().add_run(remark, "Subtle Emphasis")
        for item in section.items:
            paragraph = document.add_paragraph(style="List Bullet")
            if item.start is not None:
                _add_time(paragraph, clock_text(item.start), section.address(item))
            paragraph.add_run(item.label and f"{item.label}: ", "Strong")
            paragraph.add_run(item.note and f"{item.note} ", "Emphasis")
            said = ((f"{q.speaker}: " if q.speaker else "") + f"“{q.text}”" for q in item.quotes)
            paragraph.add_run(" ".join(said))
    document.save(file := io.BytesIO())
    return file.getvalue()


def as_page(indexed: IndexedStore, title: str, sections: list[Section]) -> str:
    """Each meeting's sound is its items' one after another, and holds nothing else."""
    views, sounds = [], []
    for section in sections:
        spans, items = list[Span](), []
        for item in section.items:
            before = sum(end - start for start, end in spans)
            spans += _heard(section.entry, item)
            sound = before, sum(end - start for start, end in spans)
            items.append(item_view(item) | {"sound": sound, "address": section.address(item)})
        sounds.append(sound_of(indexed, section.entry, spans) if spans else b"")
        speakers = {quote.speaker for item in section.items for quote in item.quotes}
        colours = indexed.catalogue.colours(section.entry).items()
        views.append(
            {
                "title": section.entry.title,
                "date": date_text(section.entry.date),
                "speakers": [(name, colour) for name, colour in colours if name in speakers],
                "remarks": section.remarks,
                "items": items,
            }
        )
    data = {"title": title, "extent": _extent(sections), "sections": views}
    return offline_page(title, "briefing_page", "briefing", data, sounds)


def _heard(entry: Entry, item: Item) -> list[Span]:
    heard = [(one.start, one.end) for one in item.quotes] if item.heard is None else item.heard
    spans = sorted((start - _BREATH, end + _BREATH) for start, end in heard)
    return padded(spans, entry.timing, (entry.trim[0] or 0, entry.duration))


def _heading(section: Section) -> str:
    return f"{section.entry.title}, {date_text(section.entry.date)}"


def _extent(sections: list[Section]) -> str:
    first, last = (date_text(sections[n].entry.date) for n in (0, -1))
    count = "one meeting" if len(sections) == 1 else f"{len(sections)} meetings"
    dates = first if first == last else f"{first} to {last}"
    return f"Quotations from {count}, {dates}. An ellipsis stands where words were cut."


def _add_time(paragraph: "Paragraph", text: str, address: str | None) -> None:
    """python-docx reads links, but has no call that writes one."""
    from docx.enum.dml import MSO_THEME_COLOR
    from docx.opc.constants import RELATIONSHIP_TYPE
    from docx.oxml import OxmlElement
    from docx.oxml.ns import qn

    run = paragraph.add_run(text)
    if address:
        run.underline, run.font.color.theme_color = True, MSO_THEME_COLOR.HYPERLINK
        target = paragraph.part.relate_to(address, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
        link: Any = OxmlElement("w:hyperlink", {qn("r:id"): target})
        run.element.addprevious(link)
        link.append(run.element)
    paragraph.add_run("  ")
