"""The mark command. What the marker entered is saved before anything is replaced."""

from collections import Counter
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from likelihood_book.build.choosing_language import choose_language
from likelihood_book.build.delivery import Delivery
from likelihood_book.build.progress import progress_bar
from likelihood_book.editions.homework import week as record
from likelihood_book.editions.homework.marking import from_key, ledger, sheets
from likelihood_book.editions.homework.marking.answer_file import Answer
from likelihood_book.editions.homework.marking.entering import Entering
from likelihood_book.editions.homework.marking.ledger import Ledger
from likelihood_book.editions.homework.marking.results import Results
from likelihood_book.editions.homework.marking.scoring import Scorer, note_shared_answers
from likelihood_book.editions.homework.marking.submissions import Collection
from likelihood_book.editions.homework.pages import feedback
from likelihood_book.editions.homework.students import Hints
from likelihood_book.editions.homework.week import Week
from likelihood_book.project.errors import BookError
from likelihood_book.project.sources import digest

MOST_NAMED = 10
EDITABLE = (sheets.MARKS, sheets.MARKING)


def mark(
    folder: Path, answers: list[Path], hints: Hints, out: Path, code: str | None = None
) -> None:
    """`code` is a language for the pages, in place of the week's own."""
    week = _week_in(folder)
    choose_language(code or week.language)
    delivery, kept = Delivery(out, "mark"), _ledger_in(out, week)
    collection = Collection(week, hints)
    edited = {}
    if (out / ledger.FILE).exists():
        edited = {name: (out / name).read_bytes() for name in EDITABLE if delivery.is_readers(name)}
        Entering(kept, collection.roll).read(out)
    for path in answers:
        collection.add(path, not_within=[folder, out])
    found, notes = collection.chosen(kept.saved), collection.notes
    if answers and not found:
        raise BookError("\n".join(["no answers could be marked, so nothing has changed", *notes]))
    # The notes on earlier files stay for as long as some of their answers do.
    earlier = kept.notes if kept.answers.keys() - found.keys() else []
    kept.notes = list(dict.fromkeys([*earlier, *notes]))
    notes += _changes(week, kept, found) if answers else []
    kept.saved |= collection.saved
    kept.answers |= found
    kept.participants |= collection.participants

    scorer = Scorer(kept)
    with (
        TemporaryDirectory() as work,
        progress_bar(2 * len(week.handouts)) as progress,
    ):
        results = Results(week, [], kept.notes)
        for handout in week.handouts:
            results.students.append(scorer.result(handout))
            progress.update()
        note_shared_answers(results.students)
        sheets.write(Path(work), results, scorer)
        feedback.write(Path(work), results, kept.participants, progress.update)
        files = sorted(file for file in Path(work).rglob("*") if file.is_file())
        made = {file.relative_to(work).as_posix(): file for file in files}
        # What is saved while this runs has not been read, and so is still refused.
        delivery.delivered |= {name: digest(content) for name, content in edited.items()}
        delivery.refuse_to_overwrite(list(made))
        out.mkdir(parents=True, exist_ok=True)
        kept.save(out)
        _keep_copies(out, edited)
        delivery.replace_with(made)
    print(*notes, _summary(results, out), sep="\n")


def _week_in(folder: Path) -> Week:
    if (folder / record.FILE).is_file():
        return record.read(folder / record.FILE)
    if Delivery(folder, "exam").delivered:
        raise BookError(f"{folder} has no class to mark; run exam again, with --students")
    if (folder / "key.csv").is_file():
        return from_key.read(folder / "key.csv")
    raise BookError(f"{folder} has no {record.FILE} or key.csv; give the --out of homework first")


def _ledger_in(out: Path, week: Week) -> Ledger:
    if not (out / ledger.FILE).exists():
        return Ledger(week.code)
    kept = record.load(out / ledger.FILE, Ledger, ledger.VERSION)
    if kept.week != week.code:
        raise BookError(f"{out} holds the marks of another week; choose another directory")
    return kept


def _changes(week: Week, kept: Ledger, found: dict[str, dict[str, Answer]]) -> list[str]:
    names = {each.student.key: each.student.identifier for each in week.handouts}
    before = [key for key in names if key in kept.answers]
    missing = [names[key] for key in before if key not in found]
    changed = [names[key] for key in before if key in found and found[key] != kept.answers[key]]
    said = {
        "These keep their answers from an earlier run": (
            missing if len(missing) <= MOST_NAMED else [f"{len(missing)} students"]
        ),
        "These have other answers than in the last run": changed,
    }
    return [f"{text}: {', '.join(who)}." for text, who in said.items() if who]


def _keep_copies(out: Path, edited: dict[str, bytes]) -> None:
    """The marker may also have added columns or notes, which no ledger holds."""
    for name, content in edited.items():
        copy = next(
            path for n in count(1) if not (path := out / "earlier" / f"{n}-{name}").exists()
        )
        copy.parent.mkdir(exist_ok=True)
        copy.write_bytes(content)


def _summary(results: Results, out: Path) -> str:
    answered = sum(result.has_answered for result in results.students)
    said = f"Marked {answered} of {len(results.students)} students, in {out}."
    pending = Counter(label for result in results.students for label in result.pending)
    if not pending:
        return f"{said} Nothing is pending."
    counts = ", ".join(
        f"{label}: {pending[label]}" for label in results.week.labels if pending[label]
    )
    return (
        f"{said}\nStill pending, and in no total yet: {pending.total()} ({counts}). "
        f"Enter their points in {sheets.MARKING}, and run this again."
    )
