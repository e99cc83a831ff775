"""key.csv: a row for each student and question."""

import csv
import re
from pathlib import Path

from helpers.questions import NumberQuestion
from likelihood_book.editions.homework import names
from likelihood_book.editions.homework.paper import Sheet
from likelihood_book.editions.homework.values import decimal

VERSION = 1
COLUMNS = [
    *("identifier", "name", "sheet", "question", "problem", "asked"),
    *("answer", "tolerance", "unit", "mistake", "why", "format"),
]
# Where decimals have commas, Excel begins a new cell at a semicolon.
FORMULA = re.compile(r'(^|;)(?=[\s"]*[=+\-@＝＋－＠])')


def as_text(cell: str) -> str:
    """With an apostrophe wherever a spreadsheet would begin a formula."""
    return FORMULA.sub(r"\1'", cell)


def as_typed(cell: str) -> str:
    bare = re.sub("(^|;)'", r"\1", cell)
    return bare if as_text(bare) == cell else cell


def write(file: Path, sheets: list[Sheet]) -> None:
    # Excel knows UTF-8 only by its byte-order mark.
    with file.open("w", encoding="utf-8-sig", newline="") as stream:
        table = csv.DictWriter(stream, COLUMNS)
        table.writeheader()
        for sheet in sheets:
            for label, variant, question in sheet.questions():
                text = {
                    "identifier": sheet.student.identifier,
                    "name": sheet.student.name,
                    "sheet": names.file_name(sheet.student),
                    "question": label,
                    "problem": variant.source.name,
                    "asked": question.prompt,
                    "why": question.why,
                }
                numbers = {"format": str(VERSION)}
                if isinstance(question, NumberQuestion):
                    text["unit"] = question.unit
                    for column in ("answer", "tolerance", "mistake"):
                        numbers[column] = decimal(getattr(question, column))
                else:
                    text |= {"answer": question.answer, "mistake": question.mistake}
                table.writerow({c: as_text(cell) for c, cell in text.items()} | numbers)
