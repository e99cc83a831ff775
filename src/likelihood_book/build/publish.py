"""The commands that build: one reading of the chapters, and each edition made of it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from helpers import language
from likelihood_book.build.delivery import Delivery
from likelihood_book.build.freshness import LastBuild
from likelihood_book.build.sphinx_run import run_sphinx
from likelihood_book.project import addresses, contents, sources
from likelihood_book.project.pdf_files import folder_ending, stamp
from likelihood_book.project.site import files as site_files
from likelihood_book.project.site import languages_in
from likelihood_book.typesetting.latex import typeset


@dataclass
class Job:
    book: Path
    out: Path | None
    only: list[str]
    without_solutions: bool = False
    solutions_through: str = ""  # the last page that keeps its solutions, in an edition without
    languages: Sequence[str] = ()  # all that the command builds, each in a process of its own

    def named(self, name: str) -> str:
        """Editions without solutions share no folder with the others."""
        return name + folder_ending(self.without_solutions, self.solutions_through)

    @property
    def _home(self) -> Path:
        if self.book != sources.PACKAGED_BOOK and not self.only:
            return self.book / "_build"
        key = [self.book, self.only, self.out if self.only else None]
        return user_cache_path("likelihood-book") / sources.digest(repr(key).encode())[:16]

    @property
    def work(self) -> Path:
        """Where pages that have been run are kept for the next command."""
        return self._home / addresses.folder()

    @property
    def whole_site(self) -> Path:
        """Where the site is written. Each language but English is a folder of it."""
        return self._home / self.named("html")

    def destination(self, name: str) -> Path:
        home = Path.cwd() if self.book == sources.PACKAGED_BOOK else self.book
        folder = "" if name == "html" else addresses.folder()
        return self.out or home / "_build" / folder / self.named(name)

    def delivery(self, destination: Path, command: str) -> Delivery:
        solved = self.solutions_through and contents.through(self.book, self.solutions_through)
        return Delivery(destination, command, self.only, solved or not self.without_solutions)

    def run(self, builder: str, outdir: Path, languages: Sequence[str] = ()) -> set[Path]:
        settings: dict[str, object] = {
            "book_only": self.only,
            "book_without_solutions": self.without_solutions,
            "book_solutions_through": self.solutions_through,
            "book_languages": list(languages),
        }
        if language.current() != language.ENGLISH:
            settings["language"] = language.current()
        return run_sphinx(self.book, builder, outdir, self.work / ".doctrees", settings)


def site(job: Job) -> Path:
    whole = job.destination("html")
    built, destination = job.whole_site / addresses.folder(), whole / addresses.folder()
    delivery = job.delivery(destination, "site")
    if destination != built:
        building = {language.current(), *job.languages}
        for code in sorted(building):  # before the first of them has changed anything
            job.delivery(whole / addresses.folder(code), "site").refuse_to_overwrite(["index.html"])
        delivery.refuse_to_drop_pages(built)
        for code in set(languages_in(whole)) - building:
            job.delivery(whole / addresses.folder(code), "site").refuse_to_leave_solutions()
    with _turn_at(job.work):
        _write_site(job, whole)
        if destination != built:
            files = {*sources.files_in(built)} & {*site_files(built, "*")}
            delivery.replace_with({f.relative_to(built).as_posix(): f for f in sorted(files)})
    return destination / "index.html"


def preview(job: Job) -> list[Path]:
    """Write the site where it is kept, and return the other files that its pages need."""
    with _turn_at(job.work):
        return _write_site(job, job.whole_site).others()


def notebooks(job: Job) -> Path:
    """The notebooks are written with the site, which offers them for download."""
    built, destination = job.whole_site / addresses.folder(), job.destination("notebooks")
    delivery = job.delivery(destination, "notebooks")
    with _turn_at(job.work):
        _write_site(job, job.whole_site)
        delivery.add({file.name: file for file in built.glob("downloads/*.ipynb")})
    return destination


def pdf(job: Job) -> Path:
    return _typeset(job, "pdf", "tex", "book*") / _books(job)[0]


def _books(job: Job) -> list[str]:
    return ["book-class.pdf"] if job.solutions_through else ["book.pdf", "book-student.pdf"]


def slides(job: Job) -> Path:
    return _typeset(job, "slides", "beamer", "slides-*")


def _write_site(job: Job, bound_for: Path) -> LastBuild:
    """Its pages link to the languages that are being built, and to those already at `bound_for`."""
    built = job.whole_site / addresses.folder()
    present = {language.current(), *job.languages, *languages_in(bound_for)}
    languages = [code for code in language.languages() if code in present]
    pdfs = list(job.work.glob("pdf*/*"))  # the site offers them
    record = job.work / f".{job.named('site')}.json"
    last = LastBuild(record, job.book, lambda: site_files(built, "*"), pdfs, languages)
    if not last.is_current():
        last.forget()
        last.remember(job.run("html", built, languages))
    return last


def _typeset(job: Job, command: str, builder: str, pattern: str) -> Path:
    typeset.require_tex()
    latex, built = job.work / job.named("latex"), job.work / job.named("pdf")
    destination = job.destination("pdf")
    delivery = job.delivery(destination, command)
    if destination != built and command == "pdf":
        delivery.refuse_to_overwrite(_books(job))
        delivery.refuse_to_drop_pages(built)

    def documents() -> list[Path]:
        return sorted(latex.glob(f"{pattern}.tex"))

    def pdfs() -> list[Path]:
        return [built / f"{document.stem}.pdf" for document in documents()]

    def outputs() -> list[Path]:
        return [*latex.glob(pattern), *pdfs(), *map(stamp, pdfs())]

    with _turn_at(job.work):
        last = LastBuild(job.work / f".{job.named(command)}.json", job.book, outputs, also=[])
        if not last.is_current():
            last.forget()
            edition = sources.book_fingerprint(job.book)
            others = job.run(builder, latex)
            typeset.typeset(documents(), built, edition)
            last.remember(others)
        if destination != built:
            delivery.add({file.name: file for file in pdfs()})
    return destination


@contextmanager
def _turn_at(work: Path) -> Iterator[None]:
    work.mkdir(parents=True, exist_ok=True)
    lock = FileLock(work / ".lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        print(f"Waiting for another build in {work}", flush=True)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
