"""A student's answer form. It is given only what reading an answer needs, and so cannot judge."""

import hashlib
import json
from base64 import b64encode
from pathlib import Path

from markupsafe import Markup as Html

from helpers.questions import assets
from likelihood_book.editions.homework.marking import answer_file
from likelihood_book.editions.homework.pages.screen import HERE, Screen
from likelihood_book.editions.homework.week import Box, Handout, Week

FOR_READING = ("symbols", "spellings", "units")


class Forms:
    def __init__(self, week: Week) -> None:
        self._week, self._screen = week, Screen()
        self._script = assets.script(HERE / "static" / "form.js")

    def write(self, file: Path, handout: Handout) -> None:
        sheet = {
            "format": answer_file.VERSION,
            "week": self._week.code,
            "identifier": handout.student.identifier,
            "file": f"{self._week.title} {handout.student.identifier}.json",
            "mostBytes": answer_file.MOST_BYTES,
            "longestWords": answer_file.LONGEST_WORDS,
        }
        page = self._screen.page(
            "form.html",
            title=self._week.title,
            student=handout.student,
            problems=list(map(self._screen.problem, handout.problems)),
            sheet=json.dumps(sheet),
            for_reading=_for_reading,
            script=Html(self._script),
            digest=b64encode(hashlib.sha256(self._script.encode()).digest()).decode(),
        )
        file.write_bytes(page.encode())

    def notes(self) -> list[str]:
        """One for each cause, since a formula's numbers may differ from student to student."""
        causes = {cause: tex for tex, cause in self._screen.unset.items()}
        return [f"The forms show ${tex}$ as TeX: {cause}" for cause, tex in causes.items()]


def _for_reading(box: Box) -> str:
    return json.dumps({key: box.question[key] for key in FOR_READING if key in box.question})
