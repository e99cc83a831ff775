"""The book's two editions: with the solutions gathered at the back, and without them."""

import re
from collections.abc import Iterator
from pathlib import Path

from docutils import nodes
from sphinx.environment import BuildEnvironment

from helpers.language import _, filled
from likelihood_book.editions.pdf.index import Places, index
from likelihood_book.project import contents
from likelihood_book.reading import tree
from likelihood_book.reading.naming import named, solution_to
from likelihood_book.reading.without_solutions import instructors_pages
from likelihood_book.translation.splicing import of_the_book
from likelihood_book.typesetting.latex import escaping
from likelihood_book.typesetting.latex.builder import Pages
from likelihood_book.typesetting.latex.writer import ANCHOR, Writer, is_printed


def _printed_ids(node: nodes.Element, solutions: bool) -> Iterator[str]:
    if is_printed(node) or (solutions and isinstance(node, tree.solution)):
        yield from node["ids"]
        for child in node.children:
            if isinstance(child, nodes.Element):
                yield from _printed_ids(child, solutions)


def _part(caption: str) -> str:
    """ "Part I: The core" opens a part with that label and title."""
    label, _, title = caption.replace("：", ": ").rpartition(": ")
    return title and f"\\bookpart{{{escaping.text(label)}}}{{{escaping.text(title)}}}\n"


def _with_argument(message: str) -> str:
    return filled(message, escaping.text, value="#1")


def _fixed_words() -> str:
    """The macros that for-book.tex has for its words. Each takes one argument."""
    words = {
        "contents": _("Contents"),
        "boldpage": _("A page in bold defines the term."),
        "by": _("By {author}.").format(author="{value}"),
        "licence": _("Text under CC BY 4.0, code under the MIT licence."),
        "proof": _("Proof."),
        "part": _("{value}: "),
        "page": _("p.\xa0{value}"),
        "guesspage": _("The guess is answered on page\xa0{value}."),
        "solutionpage": _("Solution on page\xa0{value}"),
        "exercisepage": _("Exercise on page\xa0{value}"),
    }
    return "".join(
        f"\\def\\say{name}#1{{{_with_argument(text)}}}\n" for name, text in words.items()
    )


def _draft_contents(latex: str) -> str:
    """As many lines as the contents will have. The first run sets them, which saves a third run."""
    kinds = re.findall(r"\\(?:book|back)(part|chapter|section(?!\{\}))", latex)
    lines = "".join(rf"\contentsline{{{kind}}}{{x}}{{}}{{}}" for kind in kinds)
    return f"\\def\\draftcontents{{{lines}}}\n"


def _back_chapter(title: str, latex: str) -> str:
    return f"\\backchapter{{{escaping.text(title)}}}\n{latex}"


def _solutions(writer: Writer, document: nodes.document) -> str:
    latex = ""
    for solution in document.findall(tree.solution):
        exercise = f"{writer.page}:{solution['exercise']}"
        back = rf"\toexercise{{{exercise}}}" if exercise in writer.anchors else ""
        name = filled(solution_to("{name}"), escaping.text, name=writer.one(solution[0]))
        title = f"{{{writer.anchor(solution)}{name}}}{{}}{{{back}}}"
        latex += f"{writer.mark(solution)}\\exercise{title}\n{writer.all(solution[1:])}"
    return _under_its_chapter(writer, latex)


def _hints(writer: Writer, document: nodes.document) -> str:
    latex = ""
    for answer in document.findall(tree.guess_answer):
        name = f"\\anchor{{{writer.guess_label(answer)}}}" + escaping.text(_("The guess"))
        latex += f"{writer.mark(answer)}\\hint{{{name}}}{writer.all(answer.children)}"
    for hint in document.findall(tree.exercise_hint):
        name = writer.number(hint.parent) or writer.one(hint.parent[0])
        latex += f"{writer.mark(hint)}\\hint{{{name}}}{writer.all(hint.children)}"
    return _under_its_chapter(writer, latex)


def _under_its_chapter(writer: Writer, latex: str) -> str:
    number = tree.chapter_number(writer.env, writer.page)
    title = ANCHOR.sub("", writer.all(writer.env.titles[writer.page].children))
    return latex and f"\\solutionsto{{{number}}}{{{title}}}\n{latex}"


def edition(
    env: BuildEnvironment, pages: Pages, outdir: Path, terms: Places, solutions: bool
) -> str:
    is_for_students = not solutions or env.config.book_without_solutions
    if is_for_students:
        withheld = instructors_pages(env)
        pages = {page: pages[page] for page in pages if page not in withheld}
    anchors = {
        f"{page}:{name}"
        for page, document in pages.items()
        for name in ["", *_printed_ids(document, solutions)]
    }
    listed = [page for page in contents.pages(Path(env.srcdir)) if page.name in pages]
    translation = of_the_book(Path(env.srcdir))
    front = body = hints = answers = part = ""
    for page in listed:
        document = pages[page.name]
        writer = Writer(env, page.name, outdir, anchors, depth=max(page.depth - 1, 0))
        if page.depth == 0:
            title = document.next_node(nodes.title)
            if title and title.astext() == env.config.html_title:  # which the cover has just given
                title[:] = [nodes.Text(_("Preface"))]
            front = writer.one(document)
        else:
            body += _part(translation.words(page.part)) if page.part != part else ""
            body += f"\\def\\chapapp#1{{{_with_argument(named(page.kind, '{value}'))}}}\n"
            body += writer.one(document)
            part = page.part
        hints += _hints(writer, document)
        answers += _solutions(writer, document) if solutions else ""
    if hints:
        body += _back_chapter(_("Guesses and hints"), hints)
    if answers:
        body += _back_chapter(_("Solutions"), answers)
    if entries := index(env, anchors, terms):
        body += _back_chapter(_("Index"), entries)
    config = env.config
    words = (
        config.html_title,
        config.book_subtitle,
        _("Student edition") if is_for_students else "",
        config.author.rstrip("."),
    )
    cover = "\\cover" + "".join(f"{{{escaping.text(line)}}}" for line in words)
    return (
        f"\\input{{for-book}}\n{_fixed_words()}{_draft_contents(front + body)}"
        f"\\begin{{document}}\n{cover}\n{front}\\mainmatter\n{body}\\end{{document}}\n"
    )
