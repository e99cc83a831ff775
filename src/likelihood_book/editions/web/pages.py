"""Sets up the website: its theme, the scripts that it serves itself, and each page's links."""

import json
import re
from html import escape
from pathlib import Path
from typing import Any

from markupsafe import Markup
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.config import Config
from sphinx.environment import BuildEnvironment

from helpers import language
from helpers.figures.render import assets
from helpers.language import N_, _
from likelihood_book.editions.web import downloads
from likelihood_book.editions.web.html import BookHTML
from likelihood_book.project import addresses, site, sources
from likelihood_book.project.pdf_files import NOTES, deck_name, folder_ending
from likelihood_book.reading import rewriting
from likelihood_book.reading.tree import chapter_number, has_index

HERE = Path(__file__).parent
CURRENT_LINK = re.compile(r'<a class="current [^>]*>.*?</a>', re.DOTALL)
PAGE_SIGN = b'<footer class="colophon">'  # tells a page from other HTML in the site
EDITIONS = {
    "book.pdf": N_("The book"),
    "book-class.pdf": N_("With the solutions so far"),
    "book-student.pdf": N_("Without solutions"),
}
REDIRECT = """<!DOCTYPE html>
<html lang="{language}"><meta charset="utf-8"><title>{title}</title>
<link rel="icon" href="_static/icon.svg">
<meta http-equiv="refresh" content="0; url={page}.html"><a href="{page}.html">{title}</a></html>
"""


def _configure(_: Sphinx, config: Config) -> None:
    config.html_copy_source = False
    config.html_use_index = config.html_domain_indices = False
    config.html_permalinks_icon = "#"
    config.html_secnumber_suffix = "\N{EN SPACE}"
    config.pygments_style = None  # the theme's stylesheet colours code, in light and in dark
    config.nb_merge_streams = True


def _write_scripts(app: Sphinx) -> None:
    code = sources.fingerprint([*sources.files_in(sources.HELPERS), language.catalogue()])
    if not (kept := Path(app.doctreedir, "scripts", code[:16])).exists():
        # This loads sympy, which a build after an edit to prose can do without.
        from helpers.questions import assets as answers

        made = assets.script() + answers.script(), assets.stylesheet() + answers.stylesheet()
        sources.write_whole(kept, json.dumps(made).encode())
    site.write_static(app, "book.js", HERE / "runtime" / "site.js")
    app.add_js_file("book.js", priority=100)  # not deferred: it sets the theme before any paint
    site.add_to_pages(app, "figures", *json.loads(kept.read_bytes()))


def _write_downloads(app: Sphinx, *_: Any) -> None:
    print("Writing the site", flush=True)
    book, folder = Path(app.srcdir), Path(app.outdir, "downloads")
    repository = app.config.html_context["repository"] = addresses.repository(book)
    app.config.html_context["package"] = addresses.package(book)
    is_for_students = app.config.book_without_solutions
    # The repository holds the solutions, and Binder opens them.
    app.config.html_context["source"] = None if is_for_students else repository
    if not repository and not is_for_students:
        print("No Binder buttons: the book has no git remote on the web and no BOOK_REPO_URL")
    folder.mkdir(exist_ok=True)
    for pdf in folder.glob("*.pdf"):
        pdf.unlink()
    edition = sources.book_fingerprint(book)
    ending = folder_ending(is_for_students, app.config.book_solutions_through)
    downloads.copy_current_pdfs(Path(app.doctreedir).parent, folder, edition, ending)
    if rewriting.starts_afresh(app):
        for notebook in folder.glob("*.ipynb*"):  # and the copy that is a script
            notebook.unlink()


def _add_links(app: Sphinx, page: str, _: str, context: dict[str, Any], __: Any) -> None:
    def offered(name: str) -> str | None:
        exists = Path(app.outdir, "downloads", name).exists()
        return context["pathto"](f"downloads/{name}", True) if exists else None

    number = chapter_number(app.env, page)
    context["subtitle"] = app.config.book_subtitle
    context["credit"] = app.config.author.rstrip(".")
    context["editions"] = {text: link for name, text in EDITIONS.items() if (link := offered(name))}
    context["notes"] = number.isdigit() and offered(f"{deck_name(number)}{NOTES}.pdf")
    context["slides"] = number.isdigit() and offered(f"{deck_name(number)}.pdf")


def _add_report_link(
    app: Sphinx, page: str, _template: str, context: dict[str, Any], __: Any
) -> None:
    if repository := context["source"]:
        title = _plain_text(context.get("title") or page)
        address = "/".join(filter(None, [addresses.site(), app.builder.get_target_uri(page)]))
        text = _("Page: {address}").format(address=address) + "\n" + _("Section: ")
        text += "\n\n" + _("What it says:") + "\n\n" + _("What it should say:") + "\n"
        subject = _("An error in “{title}”").format(title=title)
        context["report"] = addresses.new_issue(repository, subject, text)


def _add_text_forms(_: Sphinx, __: str, ___: str, context: dict[str, Any], ____: Any) -> None:
    context["plain_text"] = _plain_text
    context["split_at_this_page"] = _split_at_this_page


def _plain_text(html: str) -> str:
    """A formula is in the markup twice: drawn, and for screen readers."""
    return Markup(re.sub(r"<math\b.*?</math>", "", html, flags=re.DOTALL)).striptags()


def _split_at_this_page(menu: str) -> tuple[str, str]:
    place = found.end() if (found := CURRENT_LINK.search(menu)) else 0
    return menu[:place], menu[place:]


def _offer_index(app: Sphinx, env: BuildEnvironment) -> None:
    if isinstance(app.builder, StandaloneHTMLBuilder):
        app.builder.use_index = app.config.html_context["has_index"] = has_index(env)


def _finish(app: Sphinx) -> None:
    folder = Path(app.outdir)
    front = REDIRECT.format(
        title=escape(app.config.html_title), page=app.config.root_doc, language=language.current()
    )
    if "index" not in app.env.found_docs:
        (folder / "index.html").write_text(front, "utf-8")
    kept = {*app.env.found_docs, "index", "search", *["genindex"] * has_index(app.env)}
    for file in site.files(folder, "*.html"):
        page = file.relative_to(folder).with_suffix("").as_posix()
        if page not in kept and PAGE_SIGN in file.read_bytes():
            file.unlink()


def setup(app: Sphinx) -> None:
    app.add_html_theme("likelihood_book", str(HERE / "theme"))
    app.set_translator("html", BookHTML)
    app.connect("config-inited", _configure)
    site.connect(app, "builder-inited", _write_scripts, priority=900)
    site.connect(app, "env-check-consistency", _write_downloads)
    app.connect("html-page-context", _add_links)
    app.connect("html-page-context", _add_report_link)
    app.connect("html-page-context", _add_text_forms)
    app.connect("env-check-consistency", _offer_index)
    site.when_written(app, _finish)
