"""Makes the PDFs. XeLaTeX takes seconds to start, so one run sets every student's sheet.

Its driver then makes a PDF of each student's pages alone. Cutting up a finished PDF would leave
each sheet with the fonts of the whole class, and so with the letters of other students' names.
"""

import os
import re
import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from likelihood_book.project.errors import BookError
from likelihood_book.typesetting.latex import escaping, typeset

PREAMBLES = [Path(__file__).with_name("for-homework.tex")]
FINISHED = re.compile(r"finished on page (\d+)")
# With a fixed date, the same pages give the same bytes.
SETTINGS = typeset.SETTINGS | {"SOURCE_DATE_EPOCH": "946684800", "FORCE_SOURCE_DATE": "1"}
# LaTeX puts settings on a run's first page, which must not make any student's sheet differ.
BLANK_PAGE = "\\null\\finish\n"
STEPS_PER_STUDENT = 3


def make_pdfs(
    work: Path, sheets: dict[str, str], key: list[str], advance: Callable[[], object]
) -> list[str]:
    """Write key.pdf, and a PDF for each of `sheets` (stem: LaTeX). Return what does not fit."""
    typeset.copy_preambles(PREAMBLES, work)
    (work / "highlighting.tex").write_text(escaping.FORMATTER.get_style_defs())
    (work / "macros.tex").touch()

    def make_key() -> None:
        _set(work / "key.tex", key, advance)
        _convert(work / "key.xdv", "key")

    def cut(stem: str, before: int, last: int) -> None:
        _convert(work / "sheets.xdv", stem, "-s", f"{before + 1}-{last}")

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        making_key = pool.submit(make_key)
        ends = _set(work / "sheets.tex", [BLANK_PAGE, *sheets.values()], advance)
        for _ in pool.map(cut, sheets, ends, ends[1:]):
            advance()
        making_key.result()
    return sorted({*_overfull(work / "sheets.tex"), *_overfull(work / "key.tex")})


def _set(document: Path, students: list[str], advance: Callable[[], object]) -> list[int]:
    """Typeset as far as the .xdv file, and return the last page of each student."""
    body = "".join(f"{typeset.SOURCE_MARK}a heading\n{pages}" for pages in students)
    latex = f"\\input{{for-homework}}\n\\begin{{document}}\n{body}\\end{{document}}\n"
    document.write_text(latex, "utf-8")
    options = ["-no-pdf", "-no-shell-escape", "-halt-on-error", "-file-line-error"]
    ends = []
    with subprocess.Popen(
        ["xelatex", *options, "-interaction=nonstopmode", document.name],
        cwd=document.parent,
        env=os.environ | SETTINGS,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    ) as xelatex:
        for line in xelatex.stdout or []:
            if finished := FINISHED.match(line):
                ends.append(int(finished[1]))
                advance()
    if xelatex.returncode or len(ends) != len(students):
        raise BookError(typeset.first_error(document))
    return ends


def _convert(pages: Path, stem: str, *options: str) -> None:
    done = subprocess.run(
        ["xdvipdfmx", "-q", "-E", "-p", "a4", *options, "-o", f"{stem}.pdf", pages.name],
        cwd=pages.parent,
        env=os.environ | SETTINGS,
        capture_output=True,
    )
    if done.returncode:
        raise BookError(f"xdvipdfmx failed: {done.stderr.decode(errors='replace').strip()}")


def _overfull(document: Path) -> set[str]:
    lines = {box[1]: box[2] for box in typeset.OVERFULL.finditer(typeset.log_of(document))}
    return {f"{typeset.origin(document, line)}: {excess}" for excess, line in lines.items()}
