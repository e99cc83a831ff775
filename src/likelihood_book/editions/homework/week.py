"""week.json: all that marking needs, so that it takes no seed and runs no problem."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from likelihood_book.editions.homework.students import Student
from likelihood_book.project.errors import BookError

FILE, VERSION = "week.json", 1

Record = TypeVar("Record")
Steps = list[dict[str, str]]  # `Derivation.rows`


@dataclass(frozen=True)
class Box:
    asked: str  # plain text, with the form that the answer should take
    points: int
    question: dict[str, Any]  # as the judge takes it: the `Question` of `runtime/words.js`
    answer: str  # plain text, such as "0.4512 g" or "Sxy/Sxx"
    mistake: str  # likewise
    why: str


@dataclass(frozen=True)
class SetPart:
    label: str  # such as "2b", or "2" for what is asked outside the numbered list
    box: Box | None
    rubric: list[tuple[int, str]] = field(default_factory=list)  # points and Markdown, for words

    @property
    def kinds(self) -> list[str]:
        """How it is answered, as the fields of an `Answer` are named."""
        return ["box"] * bool(self.box) + ["words"] * bool(self.rubric)

    @property
    def rubric_points(self) -> int:
        return sum(points for points, _text in self.rubric)

    @property
    def points(self) -> int:
        return self.rubric_points + (self.box.points if self.box else 0)


@dataclass(frozen=True)
class SetProblem:
    """In one student's numbers. A week that has only key.csv has no title, passages or solution."""

    name: str
    parts: list[SetPart]
    title: str = ""
    passages: list[str] = field(default_factory=list)  # Markdown, as `Variant.parts`
    solution: str = ""
    # What {eval}`0` and so on stand for: the label of a part's box, or a derivation.
    shown: list[str | Steps] = field(default_factory=list)


@dataclass(frozen=True)
class Handout:
    student: Student
    stem: str  # the name of their sheet, without .pdf
    problems: list[SetProblem]

    @property
    def parts(self) -> dict[str, SetPart]:
        return {part.label: part for problem in self.problems for part in problem.parts}


@dataclass(frozen=True)
class Week:
    code: str
    title: str
    language: str
    handouts: list[Handout]
    format: int = VERSION

    @property
    def points(self) -> int:
        return max(sum(part.points for part in each.parts.values()) for each in self.handouts)

    @property
    def labels(self) -> list[str]:
        """Of every part that anyone has."""
        return list(dict.fromkeys(label for each in self.handouts for label in each.parts))


@dataclass(frozen=True)
class _Versioned:
    format: int


def code_of(seed: str, problems: list[str]) -> str:
    """What tells one week's answers from another's. The hash is slow, since students see it."""
    salt = ascii(problems).encode()
    return hashlib.scrypt(ascii(seed).encode(), salt=salt, n=2**14, r=8, p=1, dklen=4).hex()


def write(file: Path, week: Week) -> None:
    file.write_bytes(msgspec.json.encode(week))


def read(file: Path) -> Week:
    return load(file, Week, VERSION)


def load(file: Path, kind: type[Record], version: int) -> Record:
    """A JSON file of ours, whose `format` is at most `version`."""
    content = file.read_bytes()
    try:
        if msgspec.json.decode(content, type=_Versioned).format > version:
            raise BookError(f"{file} needs a newer likelihood-book")
        return msgspec.json.decode(content, type=kind)
    except ValueError as error:
        raise BookError(f"{file} is damaged: {error}") from None
