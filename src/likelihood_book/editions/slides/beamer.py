"""A deck as LaTeX, in the vocabulary of for-slides.tex: one page to a frame, and no notes."""

from pathlib import Path

from docutils import nodes
from sphinx.environment import BuildEnvironment

from helpers.language import _
from likelihood_book.editions.slides import parts
from likelihood_book.editions.slides.deck import Deck
from likelihood_book.project import addresses
from likelihood_book.reading import lecture
from likelihood_book.reading.naming import named
from likelihood_book.typesetting.latex import escaping
from likelihood_book.typesetting.latex.lists import marker
from likelihood_book.typesetting.latex.writer import Writer


class FrameWriter(Writer):
    def number(self, node: nodes.Element) -> str:
        return node.get("tag", "")

    def one(self, node: nodes.Node) -> str:
        if isinstance(node, lecture.pause):
            return ""
        if isinstance(node, parts.box):
            title = r"\enspace{}".join(
                filter(None, [escaping.text(node["name"]), self.one(node[0])])
            )
            begin = rf"\begin{{slidebox}}{{{node['colour']}}}{{{title}}}"
            return f"{begin}\n{self.all(node[1:])}\\end{{slidebox}}\n"
        if isinstance(node, parts.picture):  # in the notes; a frame sets its own
            return f"\\artwork{{{self.drawing(node)}}}\n{self.all(node.children)}"
        if isinstance(node, lecture.vote):
            return self._vote(node)
        if isinstance(node, nodes.math) and "defines" in node["classes"]:
            return rf"\defines{{{super().one(node)}}}"
        if isinstance(node, nodes.paragraph) and "sentence" in node["classes"]:
            return f"\\sentence{{{self.all(node.children)}}}\n"
        return super().one(node)

    def _vote(self, vote: lecture.vote) -> str:
        latex = self.all(vote[:-1])
        for position, item in enumerate(vote[-1].children):
            verdict = "right" if position == vote["right"] else "wrong"
            command = f"\\{verdict if vote.get('answered') else 'open'}option"
            letter = marker("upperalpha", position + 1).strip(".()")
            latex += f"\\par{command}{{{letter}}}{{{self.all(item.children[0].children)}}}\n"
        return latex

    def frame(self, frame: parts.Frame, number: int) -> str:
        label = frame.label and rf"\framelabel{{{escaping.text(frame.label)}}}"
        entries = (rf"\keyentry{{{self.all(line.children)}}}" for line in frame.symbols)
        title, key = label + self.one(frame.title), r"\keygap{}".join(entries)
        head = "".join(f"{{{part}}}" for part in (title, key, escaping.text(frame.section), number))
        place = self.mark(frame.source)
        columns = zip(frame.columns, frame.shares, strict=True)
        return (
            f"{place}\\begin{{frame}}[t, fragile=singleslide]\n\\slidehead{head}\n"
            + "\\columngap\n".join(self._column(column, share, place) for column, share in columns)
            + "\\slidefoot\n\\end{frame}\n"
        )

    def _column(self, column: nodes.Element, share: int, place: str) -> str:
        blocks = column.children
        cut = next((k for k, n in enumerate(blocks) if isinstance(n, parts.picture)), len(blocks))
        above, below, file, link = self.all(blocks[:cut]), "", "", ""
        if (picture := column.next_node(parts.picture)) is not None:
            file, link = self.drawing(picture), _live_link(picture)
            others = [n for n in blocks[cut + 1 :] if not isinstance(n, parts.picture)]
            below = self.all([*picture.children, *others])
        return (
            f"\\columnshare{{{share}}}\n\\begin{{abovepicture}}\n{above}\\end{{abovepicture}}\n"
            f"\\begin{{belowpicture}}\n{below}\\end{{belowpicture}}\n"
            f"{place}\\slidecolumn{{{file}}}{{{link}}}\n"
        )


def _live_link(picture: nodes.Element) -> str:
    if not (site := addresses.site()) or not picture["query"]:
        return ""
    address = f"{site}/{picture['page']}.html?{picture['query']}#{picture['label']}"
    words = escaping.text(_("Open the live figure"))
    return rf"\href{{{escaping.address(address)}}}{{{words}}}"


def latex(deck: Deck, env: BuildEnvironment, outdir: Path) -> str:
    writer = FrameWriter(env, deck.page, outdir)
    credits = "".join(rf"{escaping.text(line)}\par{{}}" for line in deck.credits)
    book, author = escaping.text(env.config.html_title), escaping.text(env.config.author)
    chapter = escaping.text(named("chapter", deck.number))
    cover = "".join(f"{{{part}}}" for part in (chapter, writer.one(deck.title), book, author))
    body, section = "", ""
    for number, frame in enumerate(deck.frames, 2):
        if frame.section != section:
            section = frame.section
            body += f"\\outline{{{number}}}{{{escaping.text(section)}}}\n"
        body += writer.frame(frame, number)
    # Nobody can mend a frame that nobody wrote, so those shrink to fit without complaint.
    lenience = "" if deck.is_written else "\\lenient\n"
    # One run is enough, unless an author's own LaTeX reads what the last run wrote.
    raw = (node for f in deck.frames for column in f.columns for node in column.findall(nodes.raw))
    files = "" if any("latex" in node["format"].split() for node in raw) else "\\nofiles\n"
    return (
        f"\\input{{for-slides}}\n\\deck{cover}\n{lenience}{files}"
        f"\\begin{{document}}\n\\cover{{{credits}}}\n{body}\\end{{document}}\n"
    )
