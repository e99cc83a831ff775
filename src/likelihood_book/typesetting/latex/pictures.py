"""Pictures as files that XeLaTeX reads, at the size that a chapter asks for."""

import io
import re
import shutil
import subprocess
import warnings
from pathlib import Path
from unittest.mock import patch

from docutils import nodes
from PIL import Image, UnidentifiedImageError

from helpers.figures.render.later import pdf_of
from likelihood_book.typesetting.latex.refusal import Unprintable

POINTS = {"": 0.75, "px": 0.75}  # as in CSS, 96 pixels make an inch


def printable(file: Path) -> tuple[bytes, str]:
    """The content and suffix of `file` or of its conversion. An animation gives its first frame."""
    suffix = file.suffix.lower()
    if suffix in {".pdf", ".png", ".jpg", ".jpeg"}:
        return file.read_bytes(), suffix
    if suffix == ".svg":
        return _pdf_of_svg(file), ".pdf"
    still = io.BytesIO()
    try:
        with Image.open(file) as picture:
            picture.convert("RGBA").save(still, "png")
    except UnidentifiedImageError:
        raise Unprintable(f"{file.name}, which is in no known format") from None
    return still.getvalue(), ".png"


def drawn(form: str) -> bytes:
    """A figure's PDF. A warning, as of a character that no font has, means that it is spoilt."""
    from fontTools.subset import Options  # slow, and the site draws nothing

    # A PDF has no use for a font's shaping tables, and matplotlib is slow to subset them.
    dropped = [*Options().drop_tables, "GDEF", "GPOS", "GSUB", "MATH", "kern"]
    with warnings.catch_warnings(), patch.object(Options, "_drop_tables_default", dropped):
        warnings.simplefilter("error", UserWarning)
        try:
            return pdf_of(form)
        except UserWarning as warning:
            raise Unprintable(f"this figure: {warning}") from None


def _pdf_of_svg(file: Path) -> bytes:
    if not shutil.which("rsvg-convert"):
        raise Unprintable("an SVG without rsvg-convert (on Debian or Ubuntu, librsvg2-bin)")
    if b"<foreignObject" in file.read_bytes():
        raise Unprintable(f"the HTML inside {file.name}; export it with plain text, or as a PNG")
    done = subprocess.run(["rsvg-convert", "--format=pdf", file], capture_output=True)
    if done.returncode:
        raise Unprintable(f"{file.name}: {done.stderr.decode().strip()}")
    return done.stdout


def size(image: nodes.image) -> str:
    """The options of \\adjincludegraphics for :width:, :height: and :scale:."""
    scale = image.get("scale", 100) / 100
    options = [
        f"{side}={_length(image[side], scale)}" for side in ("width", "height") if side in image
    ]
    return ", ".join(options) or ("" if scale == 1 else f"scale={scale}")


def _length(length: str, scale: float) -> str:
    parts = re.fullmatch(r"([\d.]+) *(%|px|pt|pc|cm|mm|in|em|ex|)", str(length))
    if not parts:
        raise Unprintable(f"a picture of size {length}")
    amount, unit = float(parts[1]) * scale, parts[2]
    if unit == "%":
        return rf"{amount / 100:.4f}\linewidth"
    return f"{amount * POINTS[unit]:.2f}bp" if unit in POINTS else f"{amount:.2f}{unit}"
