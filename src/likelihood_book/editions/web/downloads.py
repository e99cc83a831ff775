"""The PDFs and slides that the site offers."""

import shutil
from pathlib import Path

from likelihood_book.project.pdf_files import edition_of


def copy_current_pdfs(work: Path, downloads: Path, edition: str, ending: str) -> None:
    """Copy the PDFs that were typeset from the book as it now stands."""
    patterns = ["pdf/book-student.pdf", f"pdf{ending}/*.pdf"] if ending else ["pdf/*.pdf"]
    for pdf in sorted(file for pattern in patterns for file in work.glob(pattern)):
        if edition_of(pdf) == edition:
            shutil.copyfile(pdf, downloads / pdf.name)
        else:
            print(
                f"The site leaves out {pdf.name}, because the book has changed since it was built"
            )
