"""Japanese on paper and on screens, on a small book that is written in it."""

import re
from random import Random

import pytest
from built_book import build, likelihood_book
from editions.japanese.line_breaks import badly_broken, lines
from editions.web.searching import titles
from publishing import copy_book, edit, log_complaints, poppler, soup

pytestmark = pytest.mark.heavy
IN_JAPANESE = ("--language", "ja")
# Every kind of joint, so that at some line's end a break there would be the best one.
PHRASES = [
    *(
        "サーバーとユーザー",
        "ちょっとしたチェック",
        "人々が（**尤度**）を",
        "「$x$」、",
        "（$y$）。",
    ),
    *("*強調*ー", "`code`、", "『本』・", "Adam：", "なぜ？", "{numref}`ch-losses`。", "23回"),
]


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    book = copy_book("japanese_book", tmp_path_factory.mktemp("japanese") / "book")
    prose = "".join(Random(0).choices(PHRASES, k=900))
    edit(book / "chapters" / "index.md", "ための本です。", f"ための本です。\n\nはじめ{prose}おわり")
    for command in ("pdf", "slides", "site"):
        build(command, *IN_JAPANESE, cwd=book)
    return book / "_build"


def test_lines_on_paper_obey_the_rules_and_fill_the_measure(book):
    pdf = book / "ja" / "pdf" / "book.pdf"
    printed = lines(pdf)
    assert sum("サーバー" in line for line in printed) > 30
    assert badly_broken(printed) == []
    assert not log_complaints(pdf)
    boxes = poppler("pdftotext", "-bbox-layout", "-f", "3", "-l", "3", pdf, "-")
    ends = [float(right) for right in re.findall(r'<line .*xMax="(.+?)"', boxes)]
    margin = (595.28 + 6.3 * 72) / 2
    # The blank half of a last 、 hangs in the margin.
    assert sum(margin - 0.5 < right < margin + 6 for right in ends) >= 25


def test_paper_has_mincho_and_gothic_and_japanese_in_formulas(book):
    pdf = book / "ja" / "pdf" / "book.pdf"
    assert {"IPAexMincho", "IPAexGothic"} <= set(re.findall(r"IPA\w+", poppler("pdffonts", pdf)))
    assert "表の回数" in "".join(lines(pdf))
    assert "尤度：1つの式を逆向きに読む</item>" in poppler(
        "pdftohtml", "-xml", "-stdout", "-i", pdf
    )


def test_a_deck_has_its_title_and_cuts_prose_at_a_japanese_stop(book):
    deck = book / "ja" / "pdf" / "slides-01.pdf"
    assert " 尤度：1つの式を逆向きに読む\n" in poppler("pdfinfo", deck)
    assert "PyTorchではtorch.nn.BCELossを使います。" in lines(deck)


def test_the_index_is_in_the_order_of_the_readings(book):
    latex = (book / "ja" / "latex" / "book.tex").read_text("utf-8").partition("{bookindex}")[2]
    latex = re.sub(
        r"\\quarters\{\d+\}\{\d\}|\\japanese|[{} ]|:[\w-]+|\\pageref\{chapters/", "", latex
    )
    assert re.sub(r"-[a-z]+|\\indexentry|\\initial", "", latex).split()[:-2] == [
        *("英数字", r"KLダイバージェンス,\textbf01", "か行", r"ガウス分布,01,\textbfglossary"),
        *(r"交差エントロピー,\textbf01", "さ行", r"最尤推定,\textbf01,02", "た行"),
        *(r"対数尤度,\textbf01,02", r"凸関数,\textbf01,02", "な行", r"ニュートン法,\textbf02"),
        *("は行", r"ヘッセ行列,\textbf01", "や行"),
        r"尤度,\textbf01,glossary",
    ]


def test_the_glossary_is_sorted_and_keeps_the_english_anchors(book):
    page = soup(book / "html" / "ja", "glossary")
    assert [term["id"].removeprefix("term-") for term in page.select("dt")] == [
        *("kl-divergence", "gaussian-distribution", "cross-entropy"),
        *("maximum-likelihood-estimation", "log-likelihood", "convex-function", "newtons-method"),
        *("hessian", "likelihood"),
    ]
    assert page.select_one("#term-likelihood [lang=en]").text == "likelihood"
    assert not page.select("article [lang=ja]")


def test_a_term_is_linked_where_it_is_not_part_of_another_word(book):
    links = soup(book / "html" / "ja", "02-losses").select("article a.has-preview")
    assert [link.text for link in links] == ["凸関数", "対数尤度", "最尤推定", "ヘッセ行列"]
    assert links[0].next_sibling.startswith("なら")


def test_a_term_with_no_reading_is_refused(tmp_path):
    book = copy_book("japanese_book", tmp_path / "book")
    edit(book / "chapters" / "glossary.md", "［とつかんすう］", "")
    done = likelihood_book("site", *IN_JAPANESE, cwd=book)
    assert done.returncode
    assert "write the reading of 凸関数" in done.stdout + done.stderr


LINES_ON_SCREEN = """() => {
  const walker = document.createTreeWalker(document.querySelector("article"), 4);
  const [range, lines] = [document.createRange(), []];
  let right = Infinity;
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (node.parentElement.closest(".katex-mathml")) continue;
    for (let k = 0; k < node.length; k++) {
      range.setStart(node, k);
      range.setEnd(node, k + 1);
      const box = range.getBoundingClientRect();
      if (!box.width) continue;
      if (box.left < right - 100) lines.push("");
      lines[lines.length - 1] += node.data[k];
      right = box.right;
    }
  }
  return lines;
}"""


@pytest.mark.parametrize("width", [375, 1280])
def test_lines_on_screen_obey_the_rules(book, new_page, width):
    page = new_page(viewport={"width": width, "height": 800})
    page.goto((book / "html" / "ja" / "chapters" / "index.html").as_uri())
    shown = page.evaluate(LINES_ON_SCREEN)
    assert len(shown) > 50
    assert badly_broken(shown) == []


def test_search_finds_words_in_any_common_spelling(book, page):
    page.goto((book / "html" / "ja" / "search.html").as_uri())
    for first, queries in {
        "^交差エントロピー": "交差エントロピー クロスエントロピー ｸﾛｽｴﾝﾄﾛﾋﾟｰ cross-entropy 対数損失",
        "ヘッセ行列": "ヘッセ行列 ヘシアン ヘッシアン へっせ Hessian ヘッセ行列とは何ですか？",
        "^ガウス分布": "正規分布 がうす",
        "^最尤推定": "最尤法 最尤 MLE ＭＬＥ",
        "^尤度［": "尤度 ゆうど 尤度とは likelihood",
        "1.2.最尤推定": "二乗誤差 2乗誤差 ２乗誤差 自乗誤差 二乗",
        "凸関数": "弦",
        "ニュートン法": "放物 底",
        "しきい値": "閾値 ばらつき バラツキ なぜ予測のばらつきを測るのでしょうか",
    }.items():
        for query in queries.split():
            assert re.search(first, "".join(titles(page, query)[:1])), query
    assert titles(page, "パラメーター") == titles(page, "パラメータ") != []
    assert titles(page, "量子力学") == []


def test_a_result_quotes_the_sentence_and_never_a_solution(book, page):
    page.goto((book / "html" / "ja" / "search.html").as_uri())
    titles(page, "ばらつき")
    quoted = page.locator("#search-results .context").inner_text()
    assert quoted.startswith("ここで予測のばらつき")
    assert quoted.endswith("。 …")
    assert "ばらつき" in page.locator("#search-results mark").inner_text()
    assert len(titles(page, "鞍点")) == 1
    assert "ちょうど" not in (book / "html" / "ja" / "searchindex.js").read_text("utf-8")


def test_the_enter_that_ends_a_conversion_submits_nothing(book, page):
    page.goto((book / "html" / "ja" / "chapters" / "02-losses.html").as_uri())
    keyboard = page.context.new_cdp_session(page)
    enter = {"type": "keyDown", "key": "Enter", "text": "\r"}
    for box in ("[role=search] input", ".answer-box input"):
        page.locator(box).focus()
        composed = {"text": "ー０。５", "selectionStart": 4, "selectionEnd": 4}
        keyboard.send("Input.imeSetComposition", composed)
        keyboard.send("Input.dispatchKeyEvent", enter | {"windowsVirtualKeyCode": 13})
        keyboard.send("Input.insertText", {"text": "ー０。５"})
        keyboard.send("Input.dispatchKeyEvent", enter | {"windowsVirtualKeyCode": 229})  # Safari
        assert page.locator(box).input_value() == "ー０。５"
    assert page.locator(".answer-result").text_content() == ""
    page.keyboard.press("Enter")
    assert page.locator(".answer-result").text_content().startswith("✓")
