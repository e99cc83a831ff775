"""Runs textlint over the Japanese: every catalogue and README.ja.md, or the files that are named.

Usage: python scripts/lint_japanese [FILE...]
"""

import hashlib
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from markdown_it import MarkdownIt

from likelihood_book.project.type_settings import KANA_AND_KANJI
from likelihood_book.translation import catalogues, pieces

ROOT = Path(__file__).parents[2]
RULES = Path(__file__).with_name("textlintrc.yml")
PASSED = ROOT / "node_modules" / ".cache" / "japanese-passed"  # `npm ci` empties it
STAND_IN = "Ｘ"  # for a formula, a role or code: one character, which parses as a noun
NOT_JAPANESE = re.compile(r"[A-Za-z]{2,}(?:[ ,.-]+[A-Za-z]{2,})+|\b[a-z]!", re.ASCII)  # a title; y!
LISTED = re.compile(f"{STAND_IN}(?:、{STAND_IN})+")  # its commas divide no clauses
AT_A_TIME = 10  # passages; some rules take time that grows with the square of a file's length
# A heading, label or reason need not end in a stop, nor in です or ます.
OF_SENTENCES = ("ja-no-mixed-period", "no-mix-dearu-desumasu")


class Passage(NamedTuple):
    place: str
    text: str
    is_prose: bool


def masked(text: str) -> str:
    def stand_in(piece: re.Match[str]) -> str:
        return masked(piece["words"]) if piece.lastgroup == "link" else STAND_IN

    words = " ".join(pieces.PIECE.sub(stand_in, text).replace("*", "").split())
    return LISTED.sub(STAND_IN, NOT_JAPANESE.sub(STAND_IN, words))


def passages(file: Path) -> Iterator[Passage]:
    if file.suffix == ".po":
        for entry in catalogues.load(file, "ja"):
            english, text = (t if isinstance(t, str) else t[-1] for t in (entry.id, entry.string))
            if english and not entry.fuzzy:
                is_prose = (
                    bool(re.match(r"[^a-z].*[a-z]{2}\.$", english)) and len(english.split()) > 8
                )
                place = f"{file}:{entry.lineno}: {pieces.shortened(english)}"
                yield Passage(place, masked(text), is_prose)
    else:
        for token in MarkdownIt("commonmark").enable("table").parse(file.read_text("utf-8-sig")):
            if token.type == "inline" and token.map:
                text = masked(token.content)
                yield Passage(f"{file}:{token.map[0] + 1}", text, text.endswith("。"))


def findings(unchecked: list[Passage]) -> Iterator[tuple[Passage, str]]:
    batches = [unchecked[k : k + AT_A_TIME] for k in range(0, len(unchecked), AT_A_TIME)]
    with TemporaryDirectory() as folder:
        for number, batch in enumerate(batches):
            text = "".join(f"{passage.text}\n\n" for passage in batch)
            Path(folder, f"{number}.txt").write_text(text, "utf-8")
        report = Path(folder, "report.json")
        options = ["--config", RULES, "--format", "json", "--output-file", report]
        textlint = ROOT / "node_modules" / ".bin" / "textlint"
        subprocess.run([textlint, *options, f"{folder}/*.txt"], cwd=ROOT, check=True)
        results = json.loads(report.read_bytes())
    if len(results) != len(batches):
        sys.exit(f"textlint read {len(results)} of {len(batches)} files")
    for result in results:
        for found in result["messages"]:
            passage = batches[int(Path(result["filePath"]).stem)][(found["line"] - 1) // 2]
            rule = found["ruleId"].rpartition("/")[2]
            if passage.is_prose or rule not in OF_SENTENCES:
                near = passage.text[max(found["column"] - 16, 0) : found["column"] + 15]
                message = re.sub(r"^Line \d+ ", "", found["message"].splitlines()[0])
                yield passage, f"{rule}: {message}\n    …{near}…"


def main(names: list[str]) -> int:
    everything = [*sorted(ROOT.glob("locale/ja/**/*.po")), *ROOT.glob("README.ja.md")]
    settings = RULES.read_text("utf-8") + Path(__file__).read_text("utf-8")

    def sign(passage: Passage) -> str:
        return hashlib.sha256(f"{settings}{passage[1:]}".encode()).hexdigest()[:16]

    passed = set(PASSED.read_text().split()) if PASSED.exists() else set()
    unchecked = [
        passage
        for file in map(Path, names or everything)
        for passage in passages(file)
        if re.search(f"[{KANA_AND_KANJI}]", passage.text) and sign(passage) not in passed
    ]
    found = list(findings(unchecked)) if unchecked else []
    for passage, message in sorted(found, key=lambda each: unchecked.index(each[0])):
        print(f"{passage.place}\n    {message}")
    PASSED.parent.mkdir(exist_ok=True)
    with PASSED.open("a") as record:
        record.writelines(f"{sign(p)}\n" for p in set(unchecked) - {p for p, _ in found})
    print(f"Japanese: {len(found)} to mend, in {len(unchecked):,} new or changed passages")
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
