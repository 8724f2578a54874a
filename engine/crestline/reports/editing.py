"""The engineer's own wording of a report's paragraphs."""

from dataclasses import dataclass, replace

from crestline.i18n import tr
from crestline.presentation.formats import printable
from crestline.reports.document import Block, Document, Text
from crestline.settings.report import Edit, ReportOptions


@dataclass(frozen=True)
class Paragraph:
    key: str
    generated: str  # as the results now give it; empty if they no longer give such a paragraph
    edit: Edit | None

    @property
    def text(self) -> str:
        return self.edit.text if self.edit else self.generated

    @property
    def is_outdated(self) -> bool:
        """Whether the results have changed since it was edited."""
        return self.edit is not None and self.edit.generated != self.generated


def paragraphs(document: Document, options: ReportOptions) -> dict[str, Paragraph]:
    """By key, for a document as it was composed. An edit whose paragraph has gone is never dropped."""
    edits = {edit.key: edit for edit in options.edits if edit.edition == str(document.edition)}
    generated = {block.key: block.text for block in document.blocks if isinstance(block, Text) and block.key}
    generated |= {key: "" for key, edit in edits.items() if key not in generated and edit.text}
    return {key: Paragraph(key, text, edits.get(key)) for key, text in generated.items()}


def with_wording(options: ReportOptions, document: Document, key: str, text: str | None) -> ReportOptions:
    """With this paragraph reworded, or with `None` as generated again. An empty text leaves it out."""
    edition = str(document.edition)
    generated = paragraphs(document, options)[key].generated
    edits = [edit for edit in options.edits if (edit.edition, edit.key) != (edition, key)]
    if text is not None and text.strip() != generated:
        edits.append(Edit(edition=edition, key=key, generated=generated, text=text.strip()))
    return options.model_copy(update={"edits": tuple(edits)})


def _reworded(block: Text, paragraph: Paragraph) -> list[Block]:
    blocks: list[Block] = [replace(block, text=printable(line)) for line in paragraph.text.splitlines() if line.strip()]
    if paragraph.is_outdated:
        if paragraph.generated:
            warning = tr("The results have changed since this was edited. They now read: {text}", text=block.text)
        else:
            warning = tr("The results no longer give the paragraph that this edit replaced.")
        blocks.append(replace(block, text=warning, is_warning=True))
    return blocks


def edited(document: Document, options: ReportOptions, mark_gaps: bool = False) -> Document:
    """With its edits in place, on its slides and its first worksheet too. Outdated ones carry a warning.

    `mark_gaps` shows where a paragraph was left out, so that it can be brought back.
    """
    changed = {key: paragraph for key, paragraph in paragraphs(document, options).items() if paragraph.edit}
    if not changed:
        return document
    blocks: list[Block] = []
    for block in document.blocks:
        if isinstance(block, Text) and block.key in changed:
            gap = [replace(block, text=tr("(Left out)"), small=True)] if mark_gaps else []
            blocks += _reworded(block, changed[block.key]) or gap
        else:
            blocks.append(block)
    homeless = [paragraph for paragraph in changed.values() if not paragraph.generated]
    blocks[1:1] = [block for paragraph in homeless for block in _reworded(Text("", key=paragraph.key), paragraph)]

    def reworded(text: str) -> str:
        for paragraph in changed.values():
            if paragraph.generated and not paragraph.is_outdated:
                text = text.replace(paragraph.generated, paragraph.text)
        return text

    front, *others = document.worksheets
    rows = [tuple(reworded(cell) if type(cell) is str else cell for cell in row) for row in front.rows]
    slides = [replace(slide, text=reworded(slide.text)) for slide in document.slides]
    return replace(document, blocks=blocks, slides=slides, worksheets=[replace(front, rows=rows), *others])
