"""Reading what was built: the book's pages, and the text and links of PDFs."""

import re
import shutil
import subprocess
import unicodedata
from functools import cache, lru_cache
from html.parser import HTMLParser
from pathlib import Path

from bs4 import BeautifulSoup
from built_book import ROOT

DEBRIS = r".{0,30}(?:\?\?|interactive\(| at 0x|np\.float|\\frac|\\mathbf|\{eval\}|\ufffd).{0,30}"


def copy_book(name, directory):
    """One of the books in sample_books/, with the real book's settings."""
    shutil.copytree(Path(__file__).with_name("sample_books") / name, directory)
    shutil.copy(ROOT / "_config.yml", directory)
    return directory


def copy_small_book(directory):
    return copy_book("small_book", directory)


def tiny_book(directory, **pages):
    """A book whose numbered chapters are `pages`, each given as its text."""
    (directory / "chapters").mkdir(parents=True)
    shutil.copy(ROOT / "_config.yml", directory)
    for name, text in {"index": "# Front\n", **pages}.items():
        (directory / "chapters" / f"{name}.md").write_text(text, "utf-8")
    (directory / "chapters" / "references.bib").touch()
    chapters = "".join(f"  - file: chapters/{name}\n" for name in pages)
    head = "format: jb-book\nroot: chapters/index\noptions: {numbered: true}\nchapters:\n"
    (directory / "_toc.yml").write_text(head + chapters)
    return directory


def notebook(code, prose=""):
    """A page whose code begins on line 7."""
    return f"---\nfile_format: mystnb\n---\n# Cells\n\n```{{code-cell}}\n{code}\n```\n\n{prose}\n"


def edit(file, old, new):
    text = file.read_text("utf-8")
    assert old in text
    file.write_text(text.replace(old, new), "utf-8")


def soup(site, page):
    return BeautifulSoup((site / "chapters" / f"{page}.html").read_text("utf-8"), "html.parser")


@lru_cache(maxsize=2)
def _parsed(html):
    return BeautifulSoup(html, "html.parser")


def shared_soup(file):
    """A page that other tests read too, so it must not be changed."""
    return _parsed(file.read_text("utf-8"))


def start_tags(file):
    """Each element's name and attributes, which take far less time to read than a tree."""
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda name, pairs: tags.append((name, {k: v or "" for k, v in pairs}))
    parser.feed(file.read_text("utf-8"))
    return tags


def plain(text):
    """One line, with ligatures, mathematical alphabets and special spaces made ordinary."""
    return " ".join(unicodedata.normalize("NFKC", text).split())


def missing(phrases, text):
    return [words for words in phrases if words.replace(" ", "") not in text.replace(" ", "")]


def poppler(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def pdf_pages(pdf):
    return list(_pages_of(Path(pdf).read_bytes()))


@cache
def _pages_of(content):
    command = ["pdftotext", "-layout", "-", "-"]
    text = subprocess.run(command, input=content, capture_output=True, check=True).stdout
    return [plain(page) for page in text.decode().split("\f")]


def pdf_text(pdf):
    return " ".join(pdf_pages(pdf))


def letters(text):
    """Only the letters, so that a comparison ignores hyphenation and kinds of quotation mark."""
    return re.sub("[^a-z]", "", plain(text).lower())


def log_complaints(pdf):
    log = (pdf.parents[1] / "latex" / f"{pdf.stem}.log").read_text("utf-8", "replace")
    signs = "Overfull|Missing character|Float too large|undefined|multiply defined|Rerun to get"
    return re.findall(f"^.*(?:{signs}).*$", log, re.MULTILINE)


def printing_faults(pdf):
    """What overflows, is missing, is left unrendered, or is in a font made of pictures."""
    pictures = re.findall(".*Type 3.*", poppler("pdffonts", pdf))
    return log_complaints(pdf) + re.findall(DEBRIS, pdf_text(pdf)) + pictures
