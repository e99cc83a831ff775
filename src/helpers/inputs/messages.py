"""Phrases for error messages."""

from collections.abc import Iterable

import numpy as np

from helpers.inputs.columns import Input
from helpers.language import N_, _

AND_MORE = N_("{items} and {count:,} more")


def listed(items: Iterable[object], limit: int = 8, and_more: str = AND_MORE) -> str:
    """The first few items."""
    plain = [item.item() if isinstance(item, np.generic) else item for item in items]
    first = ", ".join(map(repr, plain[:limit]))
    return and_more.format(items=first, count=len(plain) - limit) if plain[limit:] else first


def listed_in_a_note(items: Iterable[object]) -> str:
    """A note is in the reader's language, as an error is not."""
    return listed(items, and_more=_(AND_MORE))


def counted(count: int, noun: str) -> str:
    """A number and its noun."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def rows(labels: Input) -> str:
    """The first few row labels."""
    return f"{'row' if len(labels) == 1 else 'rows'} {listed(labels)}"
