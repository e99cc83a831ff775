"""Finding a file's messages, and keeping their catalogues up to date."""

import pytest

from likelihood_book.project import sources
from likelihood_book.project.errors import BookError
from likelihood_book.translation import catalogues
from likelihood_book.translation.messages import messages
from likelihood_book.translation.report import refuse_faulty_interface, report

FRAME = """\
:::{frame} The data: {eval}`n` flights
:minutes: 3
:section: The question

One line,
and another.
...
| Damage? | $x$ |
|---|---|
| yes | 12 |

```{vote}
Which?
- [x] this one
```

```{symbols}
$n$, $i$: the number of flights
```

$$ \\text{if } x > 0 $$

```python
words = "in a listing"
```
???
Ask the room.
:::
"""
CELL = '''\
```{code-cell} python
:tags: [remove-input]
def panel(σ, name):
    return Panel(Axis("mass (kg)"), Curve(σ, line="dashed"), title=f"Loss of {name}")

names = ["first fit", "second fit"]
birds = table["species"]
Axis("", ticks=dict(zip([0, 1], ["cat", "dog"])))
for key in {"logit": 1}:
    print(key)
Figure("fig-a", panel(1, "a line"), *(Curve(k, label=n) for k, n in enumerate(names)),
       caption="""Two
           lines.""")
Algebra().derive("log(x)", ("log(x) + 0", "add nothing"), label="eq-a")
```

It {eval}`"rises" if table["slope"] > 0 else "falls"`.
'''


def test_a_frame_gives_its_prose_and_nothing_else():
    assert [(message.text, message.kind) for message in messages(FRAME)] == [
        ("The data: {eval}`n` flights", "title of frame"),
        ("The question", "section of the lecture"),
        ("One line, and another.", "frame"),
        ("Damage?", "table heading in frame"),
        ("yes", "table cell in frame"),
        ("Which?", "vote"),
        ("this one", "list item in vote"),
        ("the number of flights", "meaning of $n$, $i$"),
        ("if", "words in a formula"),
        ("Ask the room.", "speaker's note"),
    ]


def test_a_cell_gives_the_literals_that_reach_the_reader():
    assert [message.text for message in messages(CELL)] == [
        *("mass (kg)", "Loss of {name}", "first fit", "second fit", "cat", "dog", "a line"),
        "Two lines.",
        *("add nothing", 'It {eval}`"rises" if table["slope"] > 0 else "falls"`.'),
        *("rises", "falls"),
    ]


@pytest.fixture
def book(tmp_path):
    """Of one page, whose second paragraph is translated."""
    (tmp_path / "chapters").mkdir()
    (tmp_path / "_config.yml").write_text("title: Losses")
    (tmp_path / "_toc.yml").write_text("root: chapters/a")
    (tmp_path / "chapters/a.md").write_text("# Title\n\nAbout 90% of the losses fall.\n")
    report(tmp_path, "ja", [], update=True)
    file = tmp_path / "locale/ja/chapters/a.po"
    catalogue = catalogues.load(file, "ja")
    catalogue["About 90% of the losses fall."].string = "損失の約90%が下がります。"
    catalogues.save(file, catalogue)
    return tmp_path


def test_a_changed_message_is_stale_and_keeps_its_translation(book, capsys):
    (book / "chapters/a.md").write_text("# Title\n\nAbout 80% of the losses fall.\n")
    for _ in range(2):
        report(book, None, ["a"], update=True)
    assert 'chapters/a.po: stale: "About 80% of the losses fall."' in capsys.readouterr().out
    assert (
        (book / "locale/ja/chapters/a.po")
        .read_text("utf-8")
        .endswith(
            '#, fuzzy\n#| msgid "About 90% of the losses fall."\n'
            'msgid "About 80% of the losses fall."\nmsgstr "損失の約90%が下がります。"\n'
        )
    )


def test_moving_the_english_leaves_the_catalogue_as_it_was(book):
    before = (book / "locale/ja/chapters/a.po").read_bytes()
    (book / "chapters/a.md").write_text("\n\n# Title\n\n$$x$$\n\nAbout 90% of\nthe losses fall.\n")
    report(book, None, [], update=True)
    assert (book / "locale/ja/chapters/a.po").read_bytes() == before


def test_poedits_note_on_a_message_that_has_gone_is_read(book):
    file = book / "locale/ja/chapters/a.po"
    gone = '\n#, fuzzy\n#~| msgid "Older"\n#~ msgid "Old"\n#~ msgstr "古い"\n'
    file.write_text(file.read_text("utf-8") + gone, "utf-8")
    assert catalogues.load(file, "ja").obsolete["Old"].string == "古い"


def test_a_language_lasts_as_long_as_any_of_its_catalogues(book):
    (book / "locale/ja/book.po").unlink()
    (book / "locale/fr").mkdir()
    assert sources.translations_of(book) == ["ja"]


@pytest.mark.parametrize("words", ["図{numbre}", "図{number", "図{number:d}"])
def test_a_faulty_interface_is_refused_by_name(book, monkeypatch, words):
    monkeypatch.setattr("likelihood_book.translation.report.LOCALE", book / "locale")
    entry = f'msgid "Figure {{number}}"\nmsgstr "{words}"\n'
    (book / "locale/ja/interface.po").write_text(entry, "utf-8")
    with pytest.raises(BookError, match=r'interface\.po: "Figure {number}" loses the field'):
        refuse_faulty_interface("ja")


def test_a_fault_fails_the_command(book, capsys):
    file = book / "locale/ja/chapters/a.po"
    file.write_text(file.read_text("utf-8").replace("約90%", "多く"), "utf-8")
    with pytest.raises(BookError, match="1 fault"):
        report(book, None, [], update=False)
    assert "loses the number 90" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Format: 1", "Format: 2", "has format 2"),
        ("msgstr", "msgtsr", "see line 2"),
        ('ます。"', "ます。", "a.po:16: the text must begin and end"),
    ],
)
def test_a_catalogue_that_cannot_be_read_is_refused(book, old, new, cause):
    file = book / "locale/ja/chapters/a.po"
    file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(BookError, match=cause):
        catalogues.load(file, "ja")
