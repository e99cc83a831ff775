"""What homework and exams refuse, and how they keep the key to sheets that are handed out."""

import csv
import json
import shutil
import unicodedata
from itertools import count
from pathlib import Path
from typing import Any

from likelihood_book.editions.homework import names, week
from likelihood_book.editions.homework.students import LONGEST_ENTRY
from likelihood_book.project.errors import BookError
from likelihood_book.project.sources import digest
from likelihood_book.typesetting.latex.typeset import require_tex

MOST_VARIANTS = 10_000
RECORD, RECORD_VERSION = ".seed-check.json", 2  # the first did not list the problems


def checked_request(variants: int, seed: str, title: str) -> tuple[str, str]:
    """The seed and the title, less what retyping may change."""
    seed, title = (" ".join(unicodedata.normalize("NFC", text).split()) for text in (seed, title))
    if not seed:
        raise BookError("--seed must not be empty: it is all that keeps the answers secret")
    if not 0 < len(title) <= LONGEST_ENTRY:
        raise BookError(f"--title takes from 1 to {LONGEST_ENTRY} characters")
    if seed.casefold() in title.casefold():
        raise BookError(f"the title {title!r} would print the seed on every sheet; change either")
    if variants > MOST_VARIANTS:
        raise BookError(
            f"students times problems may be at most {MOST_VARIANTS:,}, and not {variants:,}; "
            "set fewer chapters at a time"
        )
    return seed, title


def require_typesetting(title: str) -> None:
    require_tex()
    if names.latex(title) is None:
        raise BookError(f"the book's fonts cannot set the title {title!r}")


def record_of(seed: str, files: list[Path], out: Path) -> str:
    """Neither a mistyped seed nor another week may replace the key to sheets handed out."""
    problems = [unicodedata.normalize("NFC", file.stem) for file in files]
    record = {"version": RECORD_VERSION, "sha256": digest(ascii(seed).encode())}
    last: dict[str, Any] = (
        json.loads((out / RECORD).read_bytes()) if (out / RECORD).exists() else record
    )
    if last["sha256"] != record["sha256"]:
        raise BookError(
            f"{out} holds sheets from another seed, whose key would be lost; "
            "check the seed, or choose another directory"
        )
    earlier = last.get("problems") or _problems_in(out / "key.csv")
    if earlier and earlier != problems:
        raise BookError(
            f"{out} holds other problems ({', '.join(earlier)}), whose key would be lost; "
            "choose another directory, or give those names to --chapters"
        )
    return json.dumps(record | {"problems": problems})


def _problems_in(key: Path) -> list[str]:
    rows = csv.DictReader(key.read_text("utf-8-sig").splitlines() if key.exists() else [])
    return list(dict.fromkeys(row["problem"] for row in rows))


def keep_earlier_key(out: Path, new: Path) -> list[str]:
    """A student who has left the list, or whose problem was edited, may hold the earlier sheet."""
    old = out / "key.csv"
    if not old.exists() or set(old.read_bytes().splitlines()) <= set(new.read_bytes().splitlines()):
        return []
    place = next(path for n in count(1) if not (path := out / f"earlier-key-{n}").exists())
    place.mkdir()
    for name in ("key.csv", "key.pdf", week.FILE):
        if (out / name).exists():
            shutil.copy(out / name, place)
    return [f"Some rows of the key have changed or gone, so the earlier one is kept in {place}."]
