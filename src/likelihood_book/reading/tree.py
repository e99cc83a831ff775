"""The kinds of node that this book adds to a document tree. Docutils names them in lower case."""

from docutils import nodes
from sphinx.environment import BuildEnvironment

from helpers.language import N_, _
from likelihood_book.reading.naming import named

DIFFICULTIES = (N_("quick"), N_("routine"), N_("hard"), N_("project"))


class block(nodes.General, nodes.Element):
    """The base of those that stand between paragraphs."""


class heading(nodes.Part, nodes.TextElement):
    """The title of a statement or a solution."""


class unnumbered_equation(nodes.math_block):
    """Sphinx would count a plain one among the equations as soon as a label stood above it."""


class statement(block):
    """A numbered statement: a heading, then its text. Each kind is counted separately."""


class definition_(statement):
    """The underscore keeps it apart from the docutils node for a glossary's definitions."""


class theorem(statement): ...


class proposition(statement): ...


class lemma(statement): ...


class corollary(statement): ...


class example(statement): ...


class remark(statement): ...


class algorithm(statement): ...


class assumption(statement): ...


class axiom(statement): ...


class conjecture(statement): ...


class criterion(statement): ...


class notation(statement): ...


class observation(statement): ...


class property_(statement): ...


class exercise(statement): ...


STATEMENTS = {kind.__name__.rstrip("_"): kind for kind in statement.__subclasses__()}


class unnumbered(statement):
    """A statement with :nonumber:. Sphinx counts by class, so it needs one of its own."""


class unnumbered_exercise(exercise): ...


class proof(block): ...


class solution(block):
    """The solution to the exercise whose id is node["exercise"]."""


class exercise_hint(block):
    """Stands inside its exercise. Paper gathers these at the back."""


class guess_answer(block):
    """The answer to the last guess, whose option node["right"] counts from 0."""


class derivation(block):
    """Steps with their relations aligned. It has a "title", and an id if it is numbered."""


class step(block):
    """One line of a derivation: left (math), right (math) and reason (inline)."""


class artwork(block):
    """A figure's picture in each of its forms: "html", "pdf" and "slides", with its "alt"."""


class question(block):
    """An exercise's self-check, as "html". Paper has none."""


class folded_code(block):
    """Code that the site offers behind the words in node["summary"]. Paper has none."""


def number_at(env: BuildEnvironment, page: str, anchor: str) -> str:
    for kind, numbers in env.toc_fignumbers.get(page, {}).items():
        if anchor in numbers and kind != "unnumbered":
            return ".".join(map(str, numbers[anchor]))
    return ""


def number(env: BuildEnvironment, page: str, node: nodes.Element) -> str:
    """The number of a figure, statement or equation, such as "2.3", or "" if it has none."""
    return number_at(env, page, node["ids"][0]) if node["ids"] else ""


def statement_name(env: BuildEnvironment, page: str, node: nodes.Element) -> str:
    """Such as "Theorem 2.1", or "Theorem" if it has no number."""
    return named(node["kind"], number(env, page, node), " ")


def difficulty(node: nodes.Element) -> str:
    """Such as "★★ routine", or "" for an exercise that names none."""
    level = node.get("difficulty", "")
    return level and f"{'★' * (DIFFICULTIES.index(level) + 1)} {_(level)}"


def chapter_number(env: BuildEnvironment, page: str) -> str:
    """A page's number, such as "2", "B" or under `sections:` "2.1", or "" if it has none."""
    return section_number(env, page, "")


def section_number(env: BuildEnvironment, page: str, anchor: str) -> str:
    return ".".join(map(str, env.toc_secnumbers.get(page, {}).get(anchor and f"#{anchor}") or ()))


def has_index(env: BuildEnvironment) -> bool:
    """Whether a page uses {index}. A glossary's terms alone do not call for an index."""
    entries = env.domaindata["index"].get("entries", {}).values()
    return any(entry[2].startswith("index-") for page in entries for entry in page)
