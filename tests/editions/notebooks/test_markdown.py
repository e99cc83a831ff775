"""An author's text stays text in a notebook."""

from types import SimpleNamespace

import pytest
from bs4 import BeautifulSoup
from docutils import nodes
from markdown_it import MarkdownIt

from likelihood_book.editions.notebooks.markdown import MarkdownWriter

TEXTS = [
    "a*b*c and x_i_j",
    "<script>alert(1)</script> &amp; `code`",
    "[link](elsewhere) ![picture](x) \\",
    "$5 or $6 | ~~struck~~",
    "# not a heading",
    "1986. A year",
    "- minus",
    "42.",
    "-",
    "---",
    "> not a quotation",
]


def shown(node):
    markdown = MarkdownWriter(SimpleNamespace(toc_fignumbers={}, domaindata={}), "page").one(node)
    html = MarkdownIt().enable(["table", "strikethrough"]).render(markdown)
    return BeautifulSoup(html, "html.parser")


@pytest.mark.parametrize("text", TEXTS)
def test_a_paragraph(text):
    page = shown(nodes.paragraph("", text))
    assert page.get_text().strip() == text
    assert {tag.name for tag in page.select("*")} <= {"p", "span"}


@pytest.mark.parametrize("kind", [nodes.inline, nodes.literal])
@pytest.mark.parametrize("text", TEXTS)
def test_a_tables_entry(text, kind):
    entries = [nodes.entry("", nodes.paragraph("", "", kind("", words))) for words in (text, "b")]
    table = nodes.table("", nodes.tgroup("", nodes.tbody("", nodes.row("", *entries))))
    assert [cell.get_text() for cell in shown(table).select("td")] == [text, "b"]


def test_entries_that_span_leave_the_others_in_their_columns():
    def row(*entries):
        cells = (nodes.entry("", nodes.paragraph("", text), **span) for text, span in entries)
        return nodes.row("", *cells)

    head = nodes.thead("", row(("wide", {"morecols": 1}), ("c", {})))
    first, second = row(("tall", {"morerows": 1}), ("1", {}), ("2", {})), row(("3", {}), ("4", {}))
    page = shown(nodes.table("", nodes.tgroup("", head, nodes.tbody("", first, second))))
    rows = [[cell.get_text() for cell in line.select("th, td")] for line in page.select("tr")]
    assert rows == [["wide", "", "c"], ["tall", "1", "2"], ["", "3", "4"]]


def test_a_link_after_an_exclamation_mark_is_no_picture():
    link = nodes.reference("", "here", refuri="https://example.org")
    page = shown(nodes.paragraph("", "", nodes.Text("Look!"), link))
    assert (page.get_text().strip(), page.a.get_text()) == ("Look!here", "here")


def test_a_lettered_item_may_begin_with_code():
    item = nodes.list_item("", nodes.literal_block("", "x = 1"))
    page = shown(nodes.enumerated_list("", item, enumtype="loweralpha"))
    assert page.pre.get_text() == "x = 1\n"


def test_code_that_holds_a_fence():
    code = "```\ninner\n```"
    assert shown(nodes.literal_block(code, code)).code.get_text().strip() == code


@pytest.mark.parametrize(("kind", "marks"), [("upperalpha", "C D"), ("lowerroman", "iii iv")])
def test_a_list_keeps_its_letters(kind, marks):
    items = (nodes.list_item("", nodes.paragraph("", "words")) for _ in range(2))
    page = shown(nodes.enumerated_list("", *items, enumtype=kind, start=3))
    assert [p.get_text() for p in page.select("p")] == [f"{m}. words" for m in marks.split()]


@pytest.mark.parametrize(
    ("kind", "tag"),
    [(nodes.bullet_list, "ul"), (nodes.enumerated_list, "ol"), (nodes.block_quote, "blockquote")],
)
def test_a_labelled_block_can_be_linked_to(kind, tag):
    page = shown(kind("", nodes.list_item("", nodes.paragraph("", "words")), ids=["steps"]))
    assert page.select_one(f"p:has(a[id$=steps]) + {tag}").get_text().strip() == "words"
