"""The class: a number of students, or a list as a spreadsheet or a learning platform saves it."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import chain, islice, product
from pathlib import Path

from helpers.inputs import layout
from helpers.inputs.grid import Rows, read_grid
from helpers.inputs.layout import plain, quoted
from likelihood_book.project.errors import BookError
from likelihood_book.project.type_settings import KANA_AND_KANJI

MOST_STUDENTS = 1000
MOST_BYTES = 5_000_000
LONGEST_ENTRY = 200
LAST_HEADING_ROW = 10

# Headings, without spaces or punctuation, and the best first. The choice never depends on the
# cells, or a late student could change it. Moodle's "ID number" is often left empty.
# Add only at the end: another choice of column draws other numbers for a class.
IDENTIFIERS = [
    *("studentid", "studentnumber", "studentno", "学籍番号", "学生番号", "matrikelnummer", "id"),
    *("username", "emailaddress", "email", "メールアドレス", "emailadresse"),
    *("idnumber", "sisuserid", "sisloginid", "userid", "identifier"),
    *("学生証番号", "orgdefinedid"),
]
GIVEN = ["firstname", "firstnames", "givenname", "givennames", "forename", "forenames", "vorname"]
FAMILY = ["lastname", "surname", "familyname", "nachname", "familienname"]
MIDDLE = ["middlename", "middlenames", "middle"]
FULL_NAMES = ["fullname", "studentname", "name", "names", "student", "students", "氏名", "名前"]
FULL_NAMES += ["学生氏名", "氏名漢字", "漢字氏名", "学生名"]
# Beside one half of a name, "Name" is the other half, or else the whole.
WITH_NAME = [*(("name", last) for last in FAMILY), *((first, "name") for first in GIVEN)]
USUAL_PAIRS = [
    *(("firstname", "lastname"), ("firstname", "surname"), ("givenname", "familyname")),
    *(("forename", "surname"), ("姓", "名"), ("prénom", "nom")),
    *(("vorname", "nachname"), ("vorname", "name")),
]
OTHER_PAIRS = [
    *product([*GIVEN, "first", "given"], [*FAMILY, "last", "family"]),
    *(("nombre", "apellidos"), ("nombre", "apellido"), ("姓漢字", "名漢字")),
]
# Beside one of these, 名前 or 名 is the given name.
JAPANESE_FAMILY = ["姓", "名字", "苗字", "氏"]
FAMILY_HALVES = {*FAMILY, *JAPANESE_FAMILY, "last", "family", "nom", "姓漢字"}
FAMILY_HALVES |= {"apellidos", "apellido"}
# Katakana alone is how a foreign name is written, in its own order.
EAST_ASIAN = re.compile(
    f"(?![ァ-ー\uff66-\uff9f ]+$)[{KANA_AND_KANJI}〆가-힣 \ufe00-\ufe0f\U000e0100-\U000e01ef]+"
)
HEADINGS = {*IDENTIFIERS, *FULL_NAMES, *chain(*USUAL_PAIRS)}
# Brightspace writes # before these, so that Excel keeps their zeros.
GUARDED = {"orgdefinedid", "username"}
# Canvas and Google Classroom put these between the headings and the students.
UNDER_HEADINGS = {"", "pointspossible", "date", "points", "classaverage"}
NOT_STUDENTS = {"studenttest", "teststudent", "total", "average", "classaverage", "合計"}


def normalised(identifier: str) -> str:
    """An identifier, less what retyping or Excel may change. A student is found by this."""
    text = unicodedata.normalize("NFKC", identifier).casefold()
    return str(int(text)) if text.isdecimal() else text


@dataclass(frozen=True)
class Student:
    identifier: str
    name: str = ""  # may be the identifier itself
    guard: str = ""  # the # that stood before the identifier in the list
    # What else identifies them in the list, by plain heading. A gradebook may need it.
    accounts: dict[str, str] = field(default_factory=dict, compare=False)

    @property
    def key(self) -> str:
        """What the draw depends on. To change this is to change sheets that are handed out."""
        return normalised(self.guard + self.identifier)

    def __str__(self) -> str:
        # A name that serves as the identifier keeps the order of its columns, as the draw needs.
        is_reordered = sorted(self.identifier.split()) == sorted(self.name.split())
        if is_reordered and EAST_ASIAN.fullmatch(self.name):
            return self.name
        return " ".join(dict.fromkeys(filter(None, [self.identifier, self.name])))


@dataclass(frozen=True)
class Hints:
    """What the lecturer says of a class list that does not explain itself."""

    id_column: str | None = None
    name_columns: tuple[str, ...] = ()
    encoding: str | None = None


@dataclass(frozen=True)
class Listing:
    """A table with a student in each row, who may yet be nameless or listed twice."""

    headings: list[str]
    identified_by: str  # the headings, as a message gives them
    students: dict[int, Student]  # by row
    cells: Rows  # with a cell under every heading
    notes: list[str]


def enrol(given: str, hints: Hints) -> tuple[list[Student], list[str]]:
    """The students, and notes on how their list was read."""
    if re.fullmatch(r"[+-]?\d{1,20}", given):
        _check_size(int(given))
        return [Student(f"{number + 1:03}") for number in range(int(given))], []
    file = Path(given).expanduser()
    if not file.is_file():
        raise BookError(f"--students takes a count or a class list, and there is no file {file}")
    try:
        listing = read_listing(file, hints)
        _check_class(listing)
    except ValueError as error:
        raise BookError(f"{file}: {error}") from None
    found = [
        replace(student, accounts=accounts_in(listing, row))
        for row, student in listing.students.items()
    ]
    _check_size(len(found))
    span = f"Students, told apart by {listing.identified_by}: '{found[0]}' to '{found[-1]}'."
    return found, [span, *listing.notes]


def accounts_in(listing: Listing, row: int) -> dict[str, str]:
    cells = zip(map(plain, listing.headings), map(_tidy, listing.cells[row]), strict=True)
    return {heading: cell for heading, cell in cells if cell and heading in IDENTIFIERS}


def read_listing(file: Path, hints: Hints, heading_row: int = 0) -> Listing:
    """Any table of students, such as a class list or a form's answers."""
    grid = read_grid(file, encoding=hints.encoding, most_bytes=MOST_BYTES)
    top = heading_row or _heading_row(grid.rows, hints)
    headings = list(map(_tidy, grid.rows.get(top, ["name"])))
    identifying, naming = _columns(headings, hints)
    width = max(place for place, heading in enumerate(headings) if heading) + 1
    below, notes = layout.below_header(grid, top)
    body = below.rows
    cells = {number: (row + [""] * width)[:width] for number, row in body.items()}
    students = {n: _student(row, headings, identifying, naming) for n, row in cells.items()}
    for number in _not_students(students, _student(headings, headings, identifying, naming)):
        notes.append(layout.left_out(number, body[number]))
        del students[number], cells[number]
    for number in students:
        if any(map(_tidy, body[number][width:])):
            raise ValueError(
                f"row {number} has more cells than there are headings: {quoted(body[number], 12)}. "
                "Put quotation marks round a name that holds a comma"
            )
    identified_by = quoted([headings[place] for place in identifying])
    return Listing(headings[:width], identified_by, students, cells, notes + grid.notes)


def _check_size(count: int) -> None:
    if not 1 <= count <= MOST_STUDENTS:
        raise BookError(f"a class has from 1 to {MOST_STUDENTS:,} students, and not {count:,}")


def _tidy(cell: str) -> str:
    """On one line, without what cannot be seen, or the ="007" with which exports keep zeros."""
    words = " ".join(cell.split())
    seen = "".join(c for c in words if unicodedata.category(c) not in {"Cc", "Cf"}).strip()
    return re.sub(r'^="(\d+)"$', r"\1", seen)


def _heading_row(rows: Rows, hints: Hints) -> int:
    """The row with the most known headings, or 0 for a bare list."""
    known = HEADINGS | {plain(h) for h in [hints.id_column, *hints.name_columns] if h}
    top = {number: set(map(plain, rows[number])) for number in islice(rows, LAST_HEADING_ROW)}
    # First may also be a year of study, so it counts only beside Last.
    scores = {
        number: len(known & words) + any(words.issuperset(pair) for pair in OTHER_PAIRS)
        for number, words in top.items()
    }
    if any(scores.values()):
        return max(scores, key=lambda number: scores[number])
    if wide := [number for number, row in rows.items() if any(map(_tidy, row[1:]))]:
        raise ValueError(
            f"it is unclear which column identifies a student: row {wide[0]} has "
            f"{quoted(rows[wide[0]], 12)}. Name its heading with --id-column, or add a row of "
            "headings such as ID, Name. A name that holds a comma needs quotation marks"
        )
    return 0


def _columns(headings: list[str], hints: Hints) -> tuple[list[int], list[int]]:
    """The places of the cells that make up the identifier, and of those that make up the name."""
    found, among = list(map(plain, headings)), quoted(headings, 12)

    def place(heading: str) -> int:
        if (count := found.count(plain(heading))) != 1:
            how_many = f"{count} columns are" if count else "no column is"
            raise ValueError(f"{how_many} headed {heading!r}, among {among}")
        return found.index(plain(heading))

    def first_of(choices: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
        return next((choice for choice in choices if set(choice) <= set(found)), ())

    whole, halves = first_of(zip(FULL_NAMES)), first_of(OTHER_PAIRS)
    if whole == ("name",) and not halves:
        whole = first_of(WITH_NAME) or whole
    usual = first_of(USUAL_PAIRS) or whole or halves or first_of(zip(FAMILY + GIVEN))
    names = hints.name_columns or usual
    identifying = (hints.id_column,) if hints.id_column else first_of(zip(IDENTIFIERS))
    if identifying and len(names) == 2 and not hints.name_columns:
        names = (names[0], *first_of(zip(MIDDLE)), names[1])
    if identifying and names in {(), ("名前",)} and not hints.name_columns:
        names = first_of(product(JAPANESE_FAMILY, ["名前", "名"])) or names
    if not (identifying or names):
        raise ValueError(f"it is unclear which of {among} identifies a student; give --id-column")
    return list(map(place, identifying or names)), list(map(place, names))


def _student(
    row: list[str], headings: list[str], identifying: list[int], naming: list[int]
) -> Student:
    parts = {plain(headings[place]): _tidy(row[place]) for place in naming}
    name = " ".join(parts.values()).strip()
    if tuple(parts) in WITH_NAME and tuple(parts) not in USUAL_PAIRS:
        whole, words = (re.findall(r"\w+", text.casefold()) for text in (parts["name"], name))
        name = parts["name"] if len(whole) > 1 and set(whole) == set(words) else name
    is_joined = len(parts) > 1 and name != parts.get("name")
    shown = _family_first(parts) if is_joined and EAST_ASIAN.fullmatch(name) else name
    if identifying == naming:
        return Student(name, shown)
    identifier = _tidy(row[identifying[0]])
    guard = "#" * (identifier[:1] == "#" and plain(headings[identifying[0]]) in GUARDED)
    return Student(identifier.removeprefix(guard), _tidy(shown), guard)


def _family_first(parts: dict[str, str]) -> str:
    """A Japanese, Chinese or Korean name, from its parts under their headings."""
    family = FAMILY_HALVES & set(parts) or {"name"}
    return _tidy(" ".join(parts[h] for h in sorted(parts, key=lambda h: h not in family)))


def _not_students(students: dict[int, Student], headings: Student) -> list[int]:
    """The rows that a platform adds, the headings again, and summaries of the marks."""
    labels: dict[int, str] = {}
    others: list[int] = []
    for number, student in students.items():
        identifier, name = plain(student.identifier), plain(student.name)
        is_preamble = len(others) == len(labels) and {identifier, name} <= UNDER_HEADINGS
        is_heading = (identifier, name) == (plain(headings.identifier), plain(headings.name))
        if is_preamble or is_heading or (name or identifier) in NOT_STUDENTS:
            others.append(number)
        # Someone with both an identifier and a name is a student, and Sum is also a name.
        is_label = not identifier or name in {"", identifier, *NOT_STUDENTS, *layout.SPREADS}
        is_label = is_label and not name == identifier == "sum"
        labels[number] = (student.name or student.identifier) if is_label else ""
    return sorted({*others, *layout.summary_rows(labels)})


def _check_class(listing: Listing) -> None:
    if not listing.students:
        raise ValueError("the class list has headings and no students")
    rows: dict[str, int] = {}
    for number, student in listing.students.items():
        _check_entry(student, number, listing.identified_by, listing.cells[number])
        if (first := rows.setdefault(normalised(student.identifier), number)) != number:
            raise ValueError(
                f"rows {first} and {number} both have {student.identifier!r}. Remove one, or name "
                "a column that tells them apart with --id-column"
            )


def _check_entry(student: Student, number: int, column: str, row: list[str]) -> None:
    if not plain(student.identifier) or student.identifier.casefold() in {"n/a", "#n/a"}:
        raise ValueError(
            f"row {number} ({quoted(row, 4)}) has nothing under {column}. Fill it in, delete "
            "the row, or choose another column with --id-column"
        )
    if re.fullmatch(r"\d([.,]\d+)?[eE]\+\d+|\d+[.,]0+", student.identifier):
        raise ValueError(
            f"row {number} has {student.identifier!r} under {column}: a spreadsheet has taken the "
            "identifier for a quantity. Save that column as text"
        )
    if max(len(student.identifier), len(student.name)) > LONGEST_ENTRY:
        raise ValueError(f"row {number} has an entry of more than {LONGEST_ENTRY} characters")
