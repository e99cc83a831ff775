"""Opening a page of a built site, in either language."""

import gzip
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

PHONE = {"width": 375, "height": 667}
PROSE = """() => {
    const article = document.querySelector("article").cloneNode(true);
    article.querySelectorAll("pre, code, script, style, .katex").forEach(n => n.remove());
    return article.textContent;
}"""
UNFOLD = """async () => {
    const opened = (fold) => new Promise((done) => {
        fold.addEventListener("toggle", done, {once: true});
        fold.open = true;
    });
    await Promise.all([...document.querySelectorAll("details:not([open])")].map(opened));
    await new Promise(requestAnimationFrame);
    await document.fonts.ready;
    await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
}"""
UNRENDERED = re.compile(r".{0,30}(?:\\[(\[]|\\[a-zA-Z]{2}|\$|\{[a-z:]+\}`|np\.float| at 0x).{0,30}")


def visit(page, url):
    page.goto(url)
    page.wait_for_selector("article")  # index.html leads on to another page
    page.wait_for_load_state()
    page.wait_for_selector("html:not(.arriving)", state="attached")


def unfold(page):
    """Open every fold, and wait until the page's observers have seen what is in them."""
    page.evaluate(UNFOLD)


def address(site, name):
    return (site / "chapters" / f"{name}.html").as_uri()


def local_file(url):
    return Path(unquote(urlsplit(url).path))


def first_load(page, url):
    """Visit the page, and give the gzipped bytes of all that it fetched."""
    loaded = set()
    page.on("request", lambda request: loaded.add(request.url))
    visit(page, url)
    files = {local_file(url) for url in loaded if url.startswith("file:")}
    return sum(len(gzip.compress(file.read_bytes())) for file in files)
