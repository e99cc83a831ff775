"""Cuts a link's target out of a written page, as HTML that can stand in any other."""

import re

# What only works in its own page, and what would give an answer away.
LEFT_OUT = re.compile(
    r"<(script|form|details|button)[\s>]"
    r'|<(\w+)[^<>]* class="(?:[^"]* )?(?:headerlink|figure-(?:heading|console|footer))[ "]'
)
TAG = re.compile(r"<[^<>]+>")
BEFORE_AN_ID = re.compile(r' id="|url\(#|(?<=<use)[^>]*?href="#| aria-(?:labelled|described)by="')


def _end_of_element(page: str, start: int, name: str) -> int:
    # Parsing a whole page, with its typeset mathematics, would take seconds.
    depth = 0
    for tag in re.compile(rf"<(/?){name}(?=[\s>])[^>]*>").finditer(page, start):
        depth += -1 if tag[1] else 1
        if not depth:
            return tag.end()
    raise ValueError(f"a <{name}> is never closed")


def element(page: str, anchor: str) -> str:
    """The element with this id, and its definition if it is a term; or "" if there is none."""
    place = page.find(f' id="{anchor}"')
    if place < 0:
        return ""
    start = page.rindex("<", 0, place)
    name = page[start + 1 : place].split()[0]
    end = _end_of_element(page, start, "dd" if name == "dt" else name)
    html = f"<dl>{page[start:end]}</dl>" if name == "dt" else page[start:end]
    return f'<div class="table-frame">{html}</div>' if name == "table" else html


def preview(html: str) -> str:
    while part := LEFT_OUT.search(html):
        end = _end_of_element(html, part.start(), part[1] or part[2])
        html = html[: part.start()] + html[end:]
    return TAG.sub(lambda tag: BEFORE_AN_ID.sub(r"\g<0>preview-", tag[0]), html)
