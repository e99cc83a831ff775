"""Tells, without starting Sphinx, that a build would only repeat the last one."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path

from likelihood_book.project import sources

VERSION = 1


class LastBuild:
    """A record of what one command's last successful build read and wrote."""

    def __init__(
        self,
        record: Path,
        book: Path,
        outputs: Callable[[], Iterable[Path]],
        also: list[Path],
        languages: Iterable[str] = (),
    ) -> None:
        """Reads the sources now, so that one which is edited during the build counts as changed."""
        self.record, self.outputs = record, outputs
        self.inputs = sources.circumstances(book, [*sources.book_files(book), *also]) + "".join(
            languages
        )

    def is_current(self) -> bool:
        try:
            recorded = json.loads(self.record.read_bytes())
        except (FileNotFoundError, ValueError):
            return False
        return recorded == self._state(map(Path, recorded.get("others", [])))

    def others(self) -> list[Path]:
        return [Path(name) for name in json.loads(self.record.read_bytes())["others"]]

    def forget(self) -> None:
        self.record.unlink(missing_ok=True)

    def remember(self, others: Iterable[Path]) -> None:
        """`others` are the files and folders that Sphinx was led to, such as an included file."""
        self.record.write_text(json.dumps(self._state(others)))

    def _state(self, others: Iterable[Path]) -> dict[str, object]:
        return {
            "version": VERSION,
            "inputs": self.inputs,
            "others": {str(p): sources.fingerprint([p, *sources.files_in(p)]) for p in others},
            "outputs": {str(file): sources.sign(file) for file in self.outputs() if file.is_file()},
        }
