"""The exam command. As with homework, nothing is delivered until everything has been made."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from helpers import language
from likelihood_book.build import safeguards
from likelihood_book.build.delivery import Delivery
from likelihood_book.editions.homework import spreadsheet, typesetting, versions, week
from likelihood_book.editions.homework.paper import Paper, Sheet
from likelihood_book.editions.homework.problem import Problem
from likelihood_book.editions.homework.recording import on_paper
from likelihood_book.editions.homework.students import Student

VERSIONS = ("A", "B")
FILES = ["key.csv", "key.pdf", safeguards.RECORD, *(f"sheets/{name}.pdf" for name in VERSIONS)]


def set_exam(
    files: list[Path], seed: str, title: str, out: Path, students: Sequence[Student] = ()
) -> None:
    seed, title = safeguards.checked_request(len(files) * len(VERSIONS), seed, title)
    delivery = Delivery(out, "exam")
    delivery.refuse_to_overwrite(FILES)
    record = safeguards.record_of(seed, files, out)
    safeguards.require_typesetting(title)

    pairs = [versions.for_exam(Problem(file), seed) for file in files]
    sheets = [Sheet(Student(name), [pair[k] for pair in pairs]) for k, name in enumerate(VERSIONS)]
    paper = Paper(title, is_exam=True)
    with TemporaryDirectory() as folder:
        work = Path(folder)
        pages = {sheet.student.identifier: paper.sheet(sheet) for sheet in sheets}
        notes = typesetting.make_pdfs(work, pages, list(map(paper.key, sheets)), lambda: None)
        spreadsheet.write(work / "key.csv", sheets)
        (work / safeguards.RECORD).write_text(record)
        notes += safeguards.keep_earlier_key(out, work / "key.csv")
        made = {name: work / Path(name).name for name in FILES}
        if students:
            code = week.code_of(seed, [variant.source.name for variant in sheets[0].variants])
            handouts = [on_paper(Sheet(student, sheets[0].variants)) for student in students]
            made[week.FILE] = work / week.FILE
            week.write(made[week.FILE], week.Week(code, title, language.current(), handouts))
        delivery.replace_with(made)
    summary = f"Built {out} ({sheets[0].points} points). Hand out only what is in sheets/."
    print(*notes, summary, sep="\n")
