"""The `likelihood-book` command."""

import argparse
import gc
import io
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

import yaml
from sphinx.errors import SphinxError

from helpers import language
from helpers.language import _
from likelihood_book import lab
from likelihood_book.build import publish, sphinx_run
from likelihood_book.build.choosing_language import choose_language
from likelihood_book.project import contents, sources
from likelihood_book.project.errors import BookError
from likelihood_book.project.pdf_files import WITHOUT_SOLUTIONS

if TYPE_CHECKING:
    from likelihood_book.editions.homework.students import Student

BUILDS = {
    "site": ("build the website", "_build/html"),
    "notebooks": ("build the students' notebooks", "_build/notebooks"),
    "pdf": ("build book.pdf and, without solutions, book-student.pdf", "_build/pdf"),
    "slides": ("build a deck of slides for each chapter", "_build/pdf"),
}


def _directory(text: str) -> Path:
    return Path(text).expanduser().resolve()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="likelihood-book", description="Build or open Where Loss Functions Come From."
    )
    parser.add_argument(
        "--version", action="version", version=f"%(prog)s {version('likelihood-book')}"
    )
    commands = parser.add_subparsers(dest="command", required=True)
    for name, (purpose, default) in BUILDS.items():
        build = commands.add_parser(name, help=purpose, description=purpose)
        build.add_argument(
            "--out", type=_directory, metavar="DIR", help=f"where it goes (default: {default})"
        )
        build.add_argument(
            "--only",
            nargs="+",
            default=[],
            metavar="PAGE",
            help="run only the pages whose file names begin so, such as 05; needs --out",
        )
        solutions = build.add_mutually_exclusive_group()
        _add_solutions_through(
            solutions, f"; the default place is then {default}-solutions-through-04"
        )
        if name != "pdf":
            solutions.add_argument(
                "--without-solutions",
                action="store_true",
                help="leave out solutions, checks, speaker's notes and the instructors' page; "
                f"the default place is then {default}{WITHOUT_SOLUTIONS}",
            )
    purpose = "show the site on this computer, and refresh it whenever a file is saved"
    _add_serve(commands.add_parser("serve", help=purpose, description=purpose))
    purpose = "set homework in which each student has their own numbers, with its key"
    _add_homework(commands.add_parser("homework", help=purpose, description=purpose))
    purpose = "set an exam in versions A and B, with points, room to write and a key"
    _add_homework(commands.add_parser("exam", help=purpose, description=purpose), is_exam=True)
    purpose = "list what is stale, missing or faulty in the translations"
    _add_translations(commands.add_parser("translations", help=purpose, description=purpose))
    purpose = "mark a week's answers, and write marks, feedback and gradebook files"
    _add_mark(commands.add_parser("mark", help=purpose, description=purpose))
    purpose = "open your own copies of the notebooks in JupyterLab"
    notebooks = commands.add_parser(
        "lab", help=purpose, description=purpose, epilog="Other options go to JupyterLab."
    )
    place = notebooks.add_mutually_exclusive_group()
    place.add_argument(
        "directory",
        nargs="?",
        type=_directory,
        metavar="DIR",
        help=f"where they are kept (default: {lab.DEFAULT_DIRECTORY}); none is ever overwritten",
    )
    place.add_argument("--source", action="store_true", help="open the authors' chapters instead")
    solutions = notebooks.add_mutually_exclusive_group()
    solutions.add_argument(
        "--without-solutions", action="store_true", help="add notebooks that give nothing away"
    )
    _add_solutions_through(solutions, "")
    for name, command in commands.choices.items():
        default = "all" if name in {"site", "translations"} else language.ENGLISH
        default = "the week's" if name == "mark" else default
        command.add_argument(
            "--language", metavar="CODE", help=f"such as en or ja (default: {default})"
        )
    commands.choices["site"].add_argument("--beside", nargs="+", help=argparse.SUPPRESS)
    return parser


def _chapter(text: str) -> str:
    if not text:  # as from a variable that was never set, which must not release everything
        raise argparse.ArgumentTypeError("give a chapter's number, such as 04")
    return f"{int(text):02}" if text.isdecimal() else text


def _add_solutions_through(options: argparse._MutuallyExclusiveGroup, place: str) -> None:
    options.add_argument(
        "--solutions-through",
        type=_chapter,
        metavar="CHAPTER",
        help=f"the students' edition, with solutions and checks up to a chapter such as 04{place}",
    )


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError("give a number up to 65535, or 0 for any free port")
    return int(text)


def _add_serve(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=_port, default=8000, help="(default: 8000)")
    parser.add_argument(
        "--only", nargs="+", default=[], metavar="PAGE", help="run only these, such as 05"
    )


def _serve(arguments: argparse.Namespace) -> None:
    from likelihood_book.build.serving.server import serve  # the other commands need no Tornado

    book = sources.find_book()
    serve(publish.Job(book, None, contents.select(book, arguments.only)), arguments.port)


def _add_homework(parser: argparse.ArgumentParser, is_exam: bool = False) -> None:
    parser.add_argument(
        "--chapters",
        nargs="+",
        required=True,
        metavar="CHAPTER",
        help="such as 02 03; also one problem by its name, or a .md file of your own",
    )
    parser.add_argument(
        "--seed", required=True, help="a secret phrase: whoever has it can compute every answer"
    )
    parser.add_argument(
        "--out", type=_directory, required=True, metavar="DIR", help="where sheets and key go"
    )
    parser.add_argument("--title", help="the heading of every sheet")
    parser.add_argument(
        "--students",
        required=not is_exam,
        metavar="LIST",
        help="a class list, or a count" + "; only for marking" * is_exam,
    )
    unclear = parser.add_argument_group("for a class list that is unclear")
    unclear.add_argument("--id-column", metavar="HEADING", help="what identifies a student")
    unclear.add_argument(
        "--name-column", nargs="+", default=[], metavar="HEADING", help="the name, or its parts"
    )
    unclear.add_argument("--encoding", help="such as cp932 or cp1250")


def _prepare_for_a_class() -> None:
    gc.set_threshold(200_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal may lack a name's script


def _enrolled(arguments: argparse.Namespace) -> "list[Student]":
    from likelihood_book.editions.homework import students

    _prepare_for_a_class()
    hints = students.Hints(arguments.id_column, tuple(arguments.name_column), arguments.encoding)
    enrolled, notes = students.enrol(arguments.students, hints)
    for note in notes:
        print(note, flush=True)
    return enrolled


def _homework(arguments: argparse.Namespace) -> None:
    # These take seconds to import, which the other commands and a quick refusal are spared.
    from likelihood_book.editions.homework import source

    files = source.select(sources.find_book(), arguments.chapters)
    enrolled = _enrolled(arguments)
    from likelihood_book.build.homework import set_homework

    title = _("Homework") if arguments.title is None else arguments.title
    set_homework(files, enrolled, arguments.seed, title, arguments.out)


def _exam(arguments: argparse.Namespace) -> None:
    from likelihood_book.editions.homework import source

    files = source.select(sources.find_book(), arguments.chapters, exam=True)
    enrolled = _enrolled(arguments) if arguments.students else []
    from likelihood_book.build.exam import set_exam

    title = _("Exam") if arguments.title is None else arguments.title
    set_exam(files, arguments.seed, title, arguments.out, enrolled)


def _add_translations(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "pages", nargs="*", metavar="PAGE", help="such as 03, lectures/03, book or interface"
    )
    parser.add_argument(
        "--update", action="store_true", help="bring the catalogues up to date with the English"
    )


def _translations(arguments: argparse.Namespace) -> None:
    from likelihood_book.translation.report import report

    report(sources.find_book(), arguments.language, arguments.pages, arguments.update)


def _add_mark(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("week", type=_directory, metavar="WEEK", help="the --out of homework")
    parser.add_argument(
        "answers",
        nargs="*",
        type=lambda text: Path(text).expanduser(),
        metavar="ANSWERS",
        help="answer files, folders of them, Moodle's or Canvas's zip, or a form tool's table",
    )
    parser.add_argument(
        "--out", type=_directory, required=True, metavar="DIR", help="where the marks go"
    )
    unclear = parser.add_argument_group("for a table that is unclear")
    unclear.add_argument("--id-column", metavar="HEADING", help="what identifies a student")
    unclear.add_argument("--encoding", help="such as cp932 or cp1250")


def _mark(arguments: argparse.Namespace) -> None:
    from likelihood_book.build.marking import mark
    from likelihood_book.editions.homework.students import Hints

    _prepare_for_a_class()
    hints = Hints(arguments.id_column, (), arguments.encoding)
    mark(arguments.week, arguments.answers, hints, arguments.out, arguments.language)


def _build(arguments: argparse.Namespace) -> None:
    if arguments.only and not arguments.out:
        raise BookError("--only needs --out DIR, so that a part does not replace the whole book")
    book = sources.find_book()
    only = contents.select(book, arguments.only)
    through = arguments.solutions_through or ""
    is_for_students = bool(through) or getattr(arguments, "without_solutions", False)
    job = publish.Job(book, arguments.out, only, is_for_students, through)
    others = []
    if arguments.command == "site":
        others = [] if arguments.language else sources.translations_of(book)
        job.languages = arguments.beside or [language.current(), *others]
    print(f"Built {getattr(publish, arguments.command)(job)}", flush=True)
    for code in others:  # a process runs Sphinx only once
        command = [sys.executable, "-m", "likelihood_book", *sys.argv[1:], "--language", code]
        if status := subprocess.run([*command, "--beside", *job.languages]).returncode:
            sys.exit(status)


def _lab(arguments: argparse.Namespace, options: list[str]) -> None:
    book = sources.find_book()
    sphinx_run.prepare_process()  # JupyterLab loads jsonschema too
    lab.check_options(options)
    if not arguments.source:
        directory = arguments.directory or _directory(lab.default_directory())
        lab.add_notebooks(book, directory, arguments.without_solutions, arguments.solutions_through)
    elif arguments.without_solutions or arguments.solutions_through:
        raise BookError("lab --source opens the chapters, which hold their solutions")
    elif book == sources.PACKAGED_BOOK:
        raise BookError("lab --source edits the chapters, so run it in a copy of the repository")
    else:
        directory = book / "chapters"
    lab.open_jupyterlab(directory, options)


def main() -> int:
    parser = _parser()
    arguments, others = parser.parse_known_args()
    if others and arguments.command != "lab":
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    try:
        # That command reads the English, and its --language may be a new one.
        choose_language(None if arguments.command == "translations" else arguments.language)
        if arguments.command == "lab":
            _lab(arguments, others)
        elif arguments.command == "translations":
            _translations(arguments)
        elif arguments.command == "serve":
            _serve(arguments)
        elif arguments.command == "homework":
            _homework(arguments)
        elif arguments.command == "exam":
            _exam(arguments)
        elif arguments.command == "mark":
            _mark(arguments)
        else:
            _build(arguments)
    except (SphinxError, OSError, yaml.YAMLError) as error:
        print(f"likelihood-book: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
