"""How figures, derivations and questions reach a notebook or the book's builder."""

import os
from abc import ABC, abstractmethod
from typing import Any
from unicodedata import east_asian_width

BOOK_MIME_TYPE = "application/vnd.likelihood-book+json"
BUILD_VARIABLE = "LIKELIHOOD_BOOK_BUILD"


def columns_taken(text: str) -> int:
    """Its width in Latin letters, of which a kanji takes two."""
    return sum(1 + (east_asian_width(letter) in "WF") for letter in text)


class Displayed(ABC):
    """Something that shows itself one way in Jupyter and hands the builder plain data."""

    @abstractmethod
    def for_book(self) -> dict[str, Any]:
        """JSON data with a `kind`, from which the site, the PDF and the slides are made."""

    @abstractmethod
    def for_notebook(self) -> dict[str, Any]:
        """A MIME bundle for Jupyter."""

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        if os.environ.get(BUILD_VARIABLE):
            return {BOOK_MIME_TYPE: self.for_book()}
        return self.for_notebook()
