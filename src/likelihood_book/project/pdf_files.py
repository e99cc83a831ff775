"""What the PDFs are called, and which text each was typeset from. The site offers current ones."""

from pathlib import Path

WITHOUT_SOLUTIONS = "-without-solutions"  # ends the names of those editions' folders
NOTES = "-notes"  # follows the name of the deck that they are for


def folder_ending(without_solutions: bool, through: str) -> str:
    """Each release has folders of its own, so that none inherits a later one's files."""
    return f"-solutions-through-{through}" if through else WITHOUT_SOLUTIONS * without_solutions


def deck_name(chapter: str) -> str:
    return f"slides-{int(chapter):02}"


def stamp(pdf: Path) -> Path:
    return pdf.with_name(f".{pdf.stem}.edition")


def edition_of(pdf: Path) -> str | None:
    """The fingerprint of the book from which `pdf` was typeset."""
    return stamp(pdf).read_text() if stamp(pdf).exists() else None
