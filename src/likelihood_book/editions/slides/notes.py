"""The lecturer's notes as LaTeX: each page of a deck's PDF, beside what to say about it."""

from pathlib import Path

from sphinx.environment import BuildEnvironment

from helpers.language import _
from likelihood_book.editions.slides.beamer import FrameWriter
from likelihood_book.editions.slides.deck import Deck
from likelihood_book.project.pdf_files import deck_name
from likelihood_book.reading.naming import named
from likelihood_book.typesetting.latex import escaping


def notes_latex(deck: Deck, env: BuildEnvironment, outdir: Path) -> str:
    writer = FrameWriter(env, deck.page, outdir)
    body, elapsed = "", 0.0
    for number, frame in enumerate(deck.frames, 2):
        timing = (
            _("minutes {elapsed:g} to {end:g}").format(elapsed=elapsed, end=elapsed + frame.minutes)
            if frame.minutes
            else ""
        )
        elapsed += frame.minutes
        facts = escaping.text(" · ".join(filter(None, [frame.section, timing])))
        body += f"{writer.mark(frame.source)}\\begin{{framenotes}}{{{number}}}{{{facts}}}\n"
        body += f"{writer.all(frame.notes.children)}\\end{{framenotes}}\n"
    chapter = escaping.text(named("chapter", deck.number))
    head = f"\\deck{{{chapter}}}{{{writer.one(deck.title)}}}{{{deck_name(deck.number)}.pdf}}"
    return f"\\input{{for-notes}}\n\\begin{{document}}\n{head}\n{body}\\end{{document}}\n"
