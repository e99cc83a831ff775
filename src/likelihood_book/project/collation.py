"""The order of a dictionary in the current language, from the ICU library that V8 carries."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from helpers import language
from likelihood_book.project import type_settings

Item = TypeVar("Item")
ORDER = """function order(words, language) {
  const { compare } = new Intl.Collator(language);
  return [...words.keys()].sort((a, b) => compare(words[a], words[b]));
}"""


def grouped(items: Iterable[Item], reading: Callable[[Item], str]) -> list[tuple[str, list[Item]]]:
    """In the order of their readings, under the heads that type.toml lists for an index."""
    from helpers.javascript import context_with  # English has no need to start V8

    heads = type_settings.section("index").get("heads", {})
    starts = {"": ""} | heads  # the sort is stable, so a head precedes a word that equals it
    listed = list(items)
    words = [*starts, *map(reading, listed)]
    groups: list[tuple[str, list[Item]]] = []
    for place in context_with(ORDER).call("order", words, language.tag()):
        if place < len(starts):
            groups.append((starts[words[place]], []))
        else:
            groups[-1][1].append(listed[place - len(starts)])
    return [group for group in groups if group[1]]
