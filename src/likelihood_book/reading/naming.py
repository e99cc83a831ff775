"""What the numbered parts of the book are called, in its language."""

from helpers.language import N_, _, gettext

KINDS = [
    *(N_("Definition"), N_("Theorem"), N_("Proposition"), N_("Lemma"), N_("Corollary")),
    *(N_("Example"), N_("Remark"), N_("Algorithm"), N_("Assumption"), N_("Axiom")),
    *(N_("Conjecture"), N_("Criterion"), N_("Notation"), N_("Observation"), N_("Property")),
    *(N_("Exercise"), N_("Figure"), N_("Table"), N_("Listing"), N_("Equation")),
    *(N_("Picture"), N_("Solution"), N_("Passage")),
]
# These need not have their number last.
DIVISIONS = {
    "chapter": N_("Chapter {number}"),
    "section": N_("Section {number}"),
    "appendix": N_("Appendix {number}"),
}


def named(kind: str, number: str = "", space: str = "\N{NO-BREAK SPACE}") -> str:
    """Such as "Theorem 2.1", or "Theorem" if it has no number."""
    pattern = _(DIVISIONS[kind]) if kind in DIVISIONS else _("{kind} {number}")
    return pattern.format(kind=gettext(kind.title()), number=number).strip().replace(" ", space)


def solution_to(name: str) -> str:
    return _("Solution to {name}").format(name=name)


def in_quotes(title: str) -> str:
    return _("“{word}”").format(word=title)


def somewhere_in(page: str, kind: str) -> str:
    """Such as 'an equation in “Ridge”'."""
    words = _("an {kind} in “{page}”") if kind[0] in "aeiou" else _("a {kind} in “{page}”")
    return words.format(kind=gettext(kind.title()).lower(), page=page)
