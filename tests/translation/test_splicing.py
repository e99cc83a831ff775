"""A translation takes the place of its English, and is never more than text."""

import re

import pytest
from built_book import ROOT
from markdown_it import MarkdownIt
from pseudo_translation import pseudo, translate

from helpers.language import LANGUAGE_VARIABLE
from likelihood_book.editions.homework.problem import Problem
from likelihood_book.project.errors import BookError
from likelihood_book.translation import catalogues
from likelihood_book.translation.splicing import Translation

NUMBER = re.compile(r"\d+(?:\.\d+)?")


@pytest.fixture
def splice(tmp_path, monkeypatch):
    """The page in Japanese. `change` may edit its catalogue first."""
    monkeypatch.setenv(LANGUAGE_VARIABLE, "ja")
    page = tmp_path / "chapters" / "a.md"
    page.parent.mkdir()

    def spliced(text, words, change=lambda file: None):
        page.write_text(text, "utf-8")
        change(translate(tmp_path, "chapters/a", words.get))
        return Translation(page).spliced(text)

    return spliced


def cell(code):
    return f"```{{code-cell}}\n{code}\n```\n"


def printed(page, capsys):
    exec("\n".join(page.split("\n")[1:-2]), {"n": 7})
    return capsys.readouterr().out


@pytest.mark.parametrize(
    ("japanese", "html"),
    [
        ("これは**「尤度」**です。", "これは<strong>「尤度」</strong>です。"),
        ("**参考文献。**本文", "<strong>参考文献。</strong>本文"),
        ("これを*（仮に）*置く", "これを<em>（仮に）</em>置く"),
        ("**外*「内」*側。**です", "<strong>外<em>「内」</em>側。</strong>です"),
        ("一行目、\n二行目 and\nmore", "一行目、二行目 and more"),
        ("- 箇条書きではない", "- 箇条書きではない"),
        ("[注]: リンクではない", "[注]: リンクではない"),
        ("<script あ", "&lt;script あ"),
        ("あ<!-- い -->", "あ&lt;!-- い --&gt;"),
        ("あ<img alt='<'>", "あ&lt;img alt='&lt;'&gt;"),
        ("あ\rい", "あい"),
        ("# 見出しではない", "# 見出しではない"),
    ],
)
def test_japanese_is_written_naturally(splice, japanese, html):
    page = splice("Some words.\n", {"Some words.": japanese})
    assert MarkdownIt().render(page) == f"<p>{html}</p>\n"


def test_every_line_keeps_its_number(splice):
    text = "> One\n> line.\n>\n> Next.\n\n" + cell('f(caption="""Two\n  lines.""", σ=1)\nlast')
    words = {"One line.": "一行。", "Next.": "次。", "Two lines.": "二行。"}
    expected = "> 一行。\n> \n>\n> 次。\n\n" + cell('f(caption=("二行。"\n  ), σ=1)\nlast')
    assert splice(text, words) == expected


@pytest.mark.parametrize("code", ['print("has {n} words")', 'print(f"has {n} words")'])
def test_a_translated_literal_is_only_text(splice, capsys, code):
    words = "\" + exit() + ' \\n {n}語"
    page = splice(cell(code), {"has {n} words": words})
    shown = words.replace("{n}", "7") if 'f"' in code else words
    assert printed(page, capsys) == shown + "\n"


def test_words_in_an_eval_follow_their_sentence(splice):
    sentence = 'It {eval}`"rises" if up else "falls"`.'
    words = {"rises": "上がり", "falls": "下がり"}
    assert splice(sentence, words) == sentence
    words[sentence] = '{eval}`"rises" if up else "falls"`ます。'
    assert splice(sentence, words) == '{eval}`"上がり" if up else "下がり"`ます。'


def test_a_context_gives_one_place_another_meaning(splice):
    def add_contexts(file):
        catalogue = catalogues.load(file, "ja")
        catalogue.add("right", "正解", context="table heading")
        catalogue.add("right", "権利", context="table cell 2")
        catalogues.save(file, catalogue)
        catalogues.save(file, catalogues.updated(file.parents[3], "ja", "chapters/a"))

    page = splice("| right |\n|---|\n| right |\n| right |", {"right": "右|側"}, add_contexts)
    assert page == "| 正解 |\n|---|\n| 右\\|側 |\n| 権利 |"


def test_a_stale_message_stays_english(splice):
    def make_stale(file):
        file.write_text(
            file.read_text("utf-8").replace('msgid "Old', '#, fuzzy\nmsgid "Old'), "utf-8"
        )

    words = {"Old words.": "古い。", "New words.": "新しい。"}
    assert splice("Old words.\n\nNew words.", words, make_stale) == "Old words.\n\n新しい。"


def test_a_catalogue_is_read_as_an_editor_on_windows_saves_it(splice):
    def resave(file):
        text = file.read_text("utf-8").replace('"長い文です。"', '""\n"長い"\n"文です。"')
        header = '"PO-Revision-Date: 2026-05-01 10:00+0900\\n"\n"POT-Creation-Date: \\n"\n"MIME'
        file.write_text(text.replace('"MIME', header), "utf-8-sig", newline="\r\n")

    assert splice("Long words.", {"Long words.": "長い文です。"}, resave) == "長い文です。"


@pytest.mark.parametrize(
    ("text", "words", "fault"),
    [
        ("So $x > 0$.", {"So $x > 0$.": "$x < 0$"}, '"So $x > 0$." loses the formula $x > 0$'),
        (r"$$\text{ill}$$", {"ill": "病%"}, '"ill" has %'),
        (cell('Verdict("", {"yes": a, "no": b})'), {"yes": "可", "no": "可"}, '"no" has the'),
    ],
)
def test_a_fault_names_its_catalogue_and_message(splice, text, words, fault):
    with pytest.raises(BookError) as refusal:
        splice(text, words)
    assert f"locale/ja/chapters/a.po: {fault}" in str(refusal.value)


@pytest.mark.parametrize(
    "problem", ["05-bell-or-tent", "07-two-forecasters", "12-pass-test-or-scrap"]
)
def test_a_student_draws_the_same_homework_in_either_language(tmp_path, monkeypatch, problem):
    (tmp_path / "problems").mkdir()
    file = tmp_path / "problems" / f"{problem}.md"
    file.write_bytes((ROOT / "problems" / file.name).read_bytes())
    translate(tmp_path, f"problems/{problem}")
    english = Problem(file).variant("seed", "student")
    monkeypatch.setenv(LANGUAGE_VARIABLE, "ja")
    japanese = Problem(file).variant("seed", "student")
    assert japanese.source.title == pseudo(english.source.title)
    assert japanese.statement != english.statement
    for part in ("statement", "solution"):
        drawn = [NUMBER.findall(getattr(each, part)) for each in (english, japanese)]
        assert drawn[0] == drawn[1] != []
    answers = [[q.answer for q in each.questions.values()] for each in (english, japanese)]
    assert answers[0] == answers[1]
