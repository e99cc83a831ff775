"""Runs XeLaTeX, and reports its errors by the chapter and line that they came from."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from likelihood_book.project import type_settings
from likelihood_book.project.errors import BookError
from likelihood_book.project.pdf_files import NOTES, stamp

SOURCE_MARK = "%source "  # lets an error in the LaTeX be traced to a line of a chapter
ERROR = re.compile(r"^(?:\./(\S+):(\d+):|!) (.+)\n(.*)", re.MULTILINE)
SHIPPED_PAGE = re.compile(r"\[(\d+)[\]\s]")
OVERFULL = re.compile(r"^Overfull \\[hv]box \((.+?)\).*?(?:lines? (\d+)|$)", re.MULTILINE)
# LaTeX only warns of these, though the reader would lose text.
LOSS = re.compile(
    r"^LaTeX Warning: ((?:Float too large|Reference ).*) on input line (\d+)", re.MULTILINE
)
# For SVG pictures, for rare kanji in names, and for a language whose type.tex names it.
SELDOM_NEEDED = {"librsvg2-bin", "fonts-ipamj-mincho", "fonts-ipaexfont-mincho"}
# The log keeps its lines whole, and TeX does not list the folder for each file that is elsewhere.
SETTINGS = {"max_print_line": "10000", "texmf_casefold_search": "0"}

COMMON = Path(__file__).with_name("common.tex")


def copy_preambles(preambles: Iterable[Path], folder: Path) -> None:
    """Those, with what every document reads."""
    for preamble in (COMMON, *preambles):
        shutil.copyfile(preamble, folder / preamble.name)
    (folder / "type.tex").write_text(type_settings.text("tex"), "utf-8")


def _is_installed(name: str) -> bool:
    """Whether a program, or a file of TeX's, is there."""
    if "." not in name or not shutil.which("kpsewhich"):
        return bool(shutil.which(name))
    return subprocess.run(["kpsewhich", name], capture_output=True).returncode == 0


def require_tex() -> None:
    lines = Path(__file__).with_name("packages.txt").read_text().splitlines()
    missing = {package: sign for package, sign in map(str.split, lines) if not _is_installed(sign)}
    own = type_settings.text("tex")
    if needed := [
        sign for name, sign in missing.items() if name not in SELDOM_NEEDED or sign in own
    ]:
        raise BookError(
            f"PDFs need TeX Live, and {needed[0]} is missing. On Debian or "
            f"Ubuntu: apt-get install --no-install-recommends {' '.join(missing)}"
        )


def typeset(documents: list[Path], outdir: Path, edition: str) -> None:
    """Make a PDF in `outdir` of each of `documents`. A failure leaves no old PDF in its place."""
    outdir.mkdir(exist_ok=True)
    for document in documents:
        (outdir / f"{document.stem}.pdf").unlink(missing_ok=True)
    notes = [document for document in documents if document.stem.endswith(NOTES)]
    for document in notes:  # latexmk can miss that a page which they include has changed
        document.with_suffix(".pdf").unlink(missing_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for batch in ([d for d in documents if d not in notes], notes):  # notes show their deck
            for made in pool.map(_run_latex, batch):
                shutil.copyfile(made, outdir / made.name)
                stamp(outdir / made.name).write_text(edition)


def _run_latex(document: Path) -> Path:
    print(f"Typesetting {document.stem}.pdf\n", end="", flush=True)  # one write, among threads
    options = ["-norc", "-xelatex", "-halt-on-error", "-file-line-error", "-interaction=batchmode"]
    done = subprocess.run(
        ["latexmk", *options, document.name],
        cwd=document.parent,
        env=os.environ | SETTINGS,
        capture_output=True,
        stdin=subprocess.DEVNULL,
    )
    if done.returncode:
        # Otherwise latexmk would remember the failure, or read half-written files, next time.
        for suffix in (".aux", ".fdb_latexmk", ".toc", ".nav"):
            document.with_suffix(suffix).unlink(missing_ok=True)
        raise BookError(f"{first_error(document)} (see {document.with_suffix('.log')})")
    log = log_of(document)
    if loss := LOSS.search(log):
        raise BookError(f"{origin(document, loss[2])}: LaTeX: {loss[1]}")
    for box in OVERFULL.finditer(log):
        page = SHIPPED_PAGE.search(log, box.end())
        place = f"page {page[1]} of {document.stem}.pdf" if page else f"{document.stem}.pdf"
        print(BookError(f"{origin(document, box[2])}: {box[1]}, on {place}"))
    return document.with_suffix(".pdf")


def log_of(document: Path) -> str:
    log = document.with_suffix(".log")
    return log.read_text("utf-8", "replace") if log.exists() else ""


def first_error(document: Path) -> str:
    error = ERROR.search(log_of(document))
    if not error:
        return f"XeLaTeX could not make {document.stem}.pdf"
    file, line, cause, context = error.groups()
    if cause.startswith("Undefined control sequence"):
        cause = f"undefined command \\{context.rpartition(chr(92))[2].strip()}"
    return f"{origin(document, line if file == document.name else '')}: LaTeX: {cause}"


def origin(document: Path, line: str) -> str:
    """The place in a chapter from which this line of `document` was written."""
    before = "\n".join(document.read_text("utf-8").split("\n")[: int(line or 0)])
    marks = re.findall(f"{SOURCE_MARK}(.+)", before)
    return marks[-1] if marks else document.name
