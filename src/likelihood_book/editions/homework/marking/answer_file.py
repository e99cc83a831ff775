"""The small file that a student's form saves, and that the student hands in.

{"format": 1, "week": "5c0e91b7", "identifier": "007", "saved": "2027-04-19T08:30:00.000Z",
 "answers": {"1a": {"words": "Multiply out, ..."}, "1b": {"box": "0,45", "words": "A, since"}}}
"""

import json
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

import msgspec

VERSION = 1
MOST_BYTES = 1_000_000
LONGEST_WORDS = 10_000  # characters in one part


@dataclass(frozen=True)
class Answer:
    box: str = ""
    words: str = ""


@dataclass(frozen=True)
class AnswerFile:
    format: int
    week: str  # `Week.code`
    identifier: str  # `Student.identifier`
    saved: Annotated[datetime, msgspec.Meta(tz=True)]
    answers: dict[str, Answer]  # by label; a part that is left out is blank


def read(content: bytes) -> AnswerFile:
    if b"{" not in content[:64]:
        raise ValueError("it is not an answer file")
    try:
        data = json.loads(content)
        json.dumps(data, ensure_ascii=False).encode()  # half a surrogate pair cannot be written
        version = data.get("format") if isinstance(data, dict) else None
        if not (isinstance(version, int) and version > VERSION):
            return msgspec.convert(data, AnswerFile)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"it is not an answer file, or is damaged ({str(error)[:80]})") from None
    raise ValueError(f"its format, {version}, needs a newer likelihood-book")
