"""A live figure outside its chapter. Both functions take the "html" of its `for_book()`."""

import re
from html import escape

from helpers.figures.render.assets import page_stylesheet
from helpers.language import _, filled

_TAG = re.compile(r"<[^<>]+>")
_BEFORE_AN_ID = re.compile(r' (?:id|for|name)="| href="#|url\(#')


def page_body(html: str, source_title: str, source_address: str) -> str:
    """The body of `figures/LABEL.html`: the figure fills the window, above a link to its source.

    The page needs only the figures' own script and style sheet.
    """
    link = f'<a href="{escape(source_address)}" target="_blank">{escape(source_title)}</a>'
    source = filled(_("From {book}"), escape, book=link)
    return (
        f"<style>{page_stylesheet()}</style>"
        f'<main class="figure-page">{html}<p class="figure-source">{source}</p></main>'
    )


def in_slide(html: str, name: str, query: str = "") -> str:
    """The figure in a wrapper that it fills, which the deck gives a width and a height.

    It starts at the state in `query`, and Reset returns there. `name` is put before its ids,
    so that a deck can show one figure many times.
    """

    def renamed(tag: re.Match[str]) -> str:
        return _BEFORE_AN_ID.sub(lambda found: f"{found[0]}{escape(name)}-", tag[0])

    return (
        f'<div class="figure-slide" data-state="{escape(query)}" data-prevent-swipe>'
        f"{_TAG.sub(renamed, html)}</div>"
    )
