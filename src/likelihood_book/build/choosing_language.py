"""Sets the language in which a command works."""

from helpers import language
from likelihood_book.project.errors import BookError


def choose_language(code: str | None) -> None:
    """English unless it is given, whatever the environment says."""
    if code and code in language.languages()[1:]:
        from likelihood_book.translation.report import refuse_faulty_interface  # it loads Babel

        refuse_faulty_interface(code)
    try:
        language.set_language(language.ENGLISH if code is None else code)
    except ValueError as error:
        raise BookError(f"{error} Choose one with --language.") from None
