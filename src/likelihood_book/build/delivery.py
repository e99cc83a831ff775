"""Copying results into a directory that may also hold the reader's own files."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from likelihood_book.project.errors import BookError
from likelihood_book.project.sources import digest

VERSION = 3  # the first had no number, and held only the files; the second, no list of "solutions"


class Delivery:
    """The files that one command has put in a directory, remembered by their contents.

    Only a file that is still exactly as it was delivered is ever replaced or removed.
    """

    def __init__(
        self,
        directory: Path,
        command: str,
        only: Sequence[str] = (),
        solutions: bool | list[str] = True,
    ) -> None:
        """`solutions` is whether the files hold them, or the only pages for which they do."""
        if directory.exists() and not directory.is_dir():
            raise BookError(f"{directory} is a file, not a directory")
        self.directory, self.only, self.solutions = directory, only, solutions
        self.record = directory / f".likelihood-book-{command}.json"
        try:
            last = json.loads(self.record.read_bytes()) if self.record.exists() else {}
        except ValueError:
            raise BookError(f"{self.record} is damaged; choose another directory") from None
        first = {"version": 1, "files": last, "solutions": True}
        self.last: dict[str, Any] = last if "version" in last else first
        if self.last["version"] > VERSION:
            raise BookError(f"{self.record} needs a newer likelihood-book")
        self.delivered: dict[str, str] = self.last["files"]

    def is_readers(self, name: str) -> bool:
        path = self.directory / name
        if path.is_symlink() or path.is_dir():
            return True
        return path.exists() and digest(path.read_bytes()) != self.delivered.get(name)

    def refuse_to_overwrite(self, names: list[str]) -> None:
        for name in names:
            if self.is_readers(name):
                raise BookError(
                    f"{self.directory / name} is your own file, and would be overwritten; "
                    "move it or choose another directory"
                )

    def refuse_to_drop_pages(self, built: Path) -> None:
        """A site or a PDF is all of a piece, so one of a few pages cannot be added to another."""
        present = [name for name in self.delivered if (self.directory / name).exists()]
        held = self.last.get("only")
        if not self.only or (held and set(held) <= set(self.only)):
            return
        # The first version did not record the pages, but `built` has what this command last made.
        made = {
            name: digest(file.read_bytes()) for name in present if (file := built / name).exists()
        }
        if any(made.get(name) != self.delivered[name] for name in present):
            pages = ", ".join(Path(page).name for page in held or []) or "other pages"
            raise BookError(
                f"{self.directory} holds a build with {pages}, which this one would replace; "
                "choose another directory, or build those pages too"
            )

    def add(self, files: dict[str, Path]) -> None:
        """Deliver files that each stand for one page. Those of pages left out of the build stay."""
        others = self.delivered.keys() - files.keys() if self.only else set()
        kept = sorted(name for name in others if (self.directory / name).exists())
        self.refuse_to_leave_solutions(kept)
        self.replace_with(files, kept)

    def refuse_to_leave_solutions(self, kept: list[str] | None = None) -> None:
        """`kept` are the files that will stay, by default all that were delivered."""
        if kept is None:
            kept = [name for name in self.delivered if (self.directory / name).exists()]
        if kept and not self._releases(self.last["solutions"]):
            raise BookError(
                f"{self.directory / kept[0]} may hold solutions, and would stay beside "
                "an edition without them; choose another directory"
            )

    def _releases(self, held: bool | list[str]) -> bool:
        if isinstance(held, list) and isinstance(self.solutions, list):
            return set(held) <= set(self.solutions)
        return self.solutions is True or not held

    def replace_with(self, files: dict[str, Path], kept: Sequence[str] = ()) -> None:
        """Deliver `files` (name: source), and remove earlier deliveries but for those `kept`."""
        self.refuse_to_overwrite(list(files))
        self.directory.mkdir(parents=True, exist_ok=True)
        try:
            for path in list(self.directory.rglob("*")) if self.delivered else []:
                name = path.relative_to(self.directory).as_posix()
                outdated = name in self.delivered and name not in files and name not in kept
                if outdated and not self.is_readers(name):
                    path.unlink()
                    del self.delivered[name]
            for name, source in files.items():
                (self.directory / name).parent.mkdir(parents=True, exist_ok=True)
                # A copy that was cut short would pass for the reader's own file.
                partial = self.record.with_suffix(".partial")
                shutil.copyfile(source, partial)
                partial.replace(self.directory / name)
                self.delivered[name] = digest(source.read_bytes())
        finally:
            record = {"version": VERSION, "only": self.only, "solutions": self.solutions}
            self.record.write_text(json.dumps(record | {"files": self.delivered}, indent=0))
