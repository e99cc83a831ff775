"""How long the book takes to build and to rebuild, what its pages weigh, and how soon they show."""

import gzip
import shutil
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote, urlsplit

from built_book import ROOT, build, chromium, guarded_page

from benchmarks import loading


def seconds_to_build(book: Path) -> float:
    start = time.perf_counter()
    build("site", "--language", "en", cwd=book)
    return time.perf_counter() - start


def gzipped_kb(*files: Path) -> float:
    return sum(len(gzip.compress(file.read_bytes())) for file in files) / 1000


def files_loaded(browser, page_file: Path) -> set[Path]:
    """Everything that a first visit fetches."""
    page = guarded_page(browser, [])
    urls = set()
    page.on("request", lambda request: urls.add(request.url))
    page.goto(page_file.as_uri())
    page.context.close()
    return {Path(unquote(urlsplit(url).path)) for url in urls if url.startswith("file:")}


def report() -> None:
    with TemporaryDirectory() as directory, chromium() as browser:
        book = Path(directory)
        for folder in ("chapters", "lectures"):
            shutil.copytree(ROOT / folder, book / folder)
        for name in ("_config.yml", "_toc.yml"):
            shutil.copy(ROOT / name, book)
        clean = seconds_to_build(book)
        print(f"A clean build of the site takes {clean:.0f} s.")
        print(f"With nothing changed, it takes {seconds_to_build(book) / clean:.3f} of that.")
        site, chapters = book / "_build" / "html", sorted(book.glob("chapters/[0-9]*.md"))
        for chapter in chapters:
            weight = gzipped_kb(*files_loaded(browser, site / "chapters" / f"{chapter.stem}.html"))
            print(f"The first load of {chapter.stem} is {weight:.0f} kB.")
        script = gzipped_kb(site / "_static" / "figures.js")
        print(f"The script for figures and answers is {script:.1f} kB.")
        print("Sizes are gzipped.")
        loading.report(browser, sorted(site.glob("chapters/[0-9]*.html"))[1::3])
