"""The site's search: on a tiny book whose right results are known, and on the real one."""

import json
import re
from pathlib import Path

import pytest
import yaml
from built_book import build
from editions.web.searching import search, titles, unanswered
from playwright.sync_api import expect
from publishing import edit, soup, tiny_book

from likelihood_book.typesetting.plain import plain_formula

QUESTIONS = yaml.safe_load(Path(__file__).with_name("student_questions.yml").read_text("utf-8"))
FILLER = "Nothing happens in this paragraph.\n\n" * 60
PAGES = {
    "first": f"""(ch-first)=
# First

A harmless hill, by definition a positive one, has a hill beside the hill. It is $\\hat y$ high.

## Far down

{FILLER}
We call the top the **maximum-likelihood estimate**, with noise $\\frac{{a + b}}{{2\\sigma^2}}$.

{FILLER}
```{{prf:definition}} Signs
A matrix is **positive definite** if it curves upwards. So is a **hill**, turned over.
```

```{{admonition}} More
:class: dropdown
A walrus hides here, as does `<img src=x>`.
```

```{{exercise}} Count
:label: ex-count
How many?
```

```{{hint}}
Think of an ostrich.
```

```{{solution}} ex-count
Exactly seventeen flamingos.
```

```python
import pelican
```
""",
    "second": "# Second\n\n" + "".join(f"## Herd {n}\n\nA zebra.\n\n" for n in range(40)),
    "glossary": """(glossary)=
# Glossary

Maximum-likelihood estimation (最尤推定)
: Finding the top; MLE for short, and also called the summit method. {numref}`ch-first`.

| Symbol | Meaning |
|---|---|
| $\\sigma$ | a scale |
""",
}


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\frac{(y - \hat y)^2}{2\sigma^2}", "(y − ŷ)²/(2σ²)"),
        (r"\tfrac12 \lVert \mathbf w \rVert^2", "(1/2) ‖w‖²"),
        (r"\log \frac{p}{1 - p}", "log(p/(1 − p))"),
        (r"e^{a + b} \le x_{ij}^\top", "e^(a + b) ≤ xᵢⱼᵀ"),
        (r"\sqrt{n - 1} \sqrt[3]{x}", "√(n − 1) x^(1/3)"),
        (r"\begin{pmatrix} a & b \\ c & d \end{pmatrix}", "[a, b; c, d]"),
        (r"\begin{aligned} a &= b \\[2pt] &= c \end{aligned}", "a = b; = c"),
        (r"P(\text{$a$ beats $b$}) \cdot \$5", "P(a beats b) ⋅ $5"),
    ],
)
def test_a_formula_keeps_its_meaning_as_plain_text(latex, text):
    assert plain_formula(latex) == text


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    book = tiny_book(tmp_path_factory.mktemp("search"), **PAGES)
    build("site", cwd=book)
    return book / "_build" / "html"


def test_names_signs_and_near_spellings_find_the_definition_first(tiny, page):
    search(page, tiny, "")
    estimate = ["Maximum-likelihood estimation (最尤推定)", "1.1 Far down"]
    for query in ["MLE", "ｍｌｅ", "最尤", "最尤法", "summit method", "maximum liklihood"]:
        assert titles(page, query) == estimate, query
    assert page.locator("#search-results [lang=ja]").all_text_contents() == ["最尤推定"]
    for query in ["σ", "sigma", r"\sigma"]:
        assert titles(page, query) == ["σ", "1.1 Far down"], query
    for query in ["ŷ", "yhat", "y hat", r"\hat{y}"]:
        assert titles(page, query) == ["1 First"], query
    for query in ["positive definite", "hills", "What is a hill?", "Definition 1.1"]:
        assert titles(page, query)[0] == "Definition 1.1 Signs", query


def test_a_result_lands_on_its_passage_and_opens_its_fold(tiny, page):
    result = search(page, tiny, "noise")
    expect(result.locator(".context")).to_contain_text("with noise (a + b)/(2σ²).")
    result.get_by_role("link").click()
    expect(page.get_by_text("We call the top")).to_be_in_viewport()
    for word, passage in [("walrus", "A walrus hides"), ("flamingo", "Exactly seventeen")]:
        search(page, tiny, word).get_by_role("link").click()
        expect(page.get_by_text(passage)).to_be_in_viewport()


def test_solutions_hints_and_code_are_found_but_not_quoted(tiny, page):
    found = {"flamingos": "Solution to Exercise 1.1", "ostrich": "Hint for Exercise 1.1"}
    for word, title in {**found, "pelican": "Code"}.items():
        result = search(page, tiny, word)
        expect(result.get_by_role("link")).to_have_text(title)
        assert word not in result.inner_text()
    assert "seventeen flamingos" not in (tiny / "searchindex.js").read_text("utf-8")


def test_markup_stays_text_and_a_hopeless_query_is_told_so(tiny, page):
    status = page.locator("#search-status")
    expect(search(page, tiny, "<img src=x> walrus").first).to_contain_text("<img src=x>")
    assert not page.locator("article img").count()
    for query, said in [
        ("quagga", "not have “quagga”"),
        ("(*", "Nothing"),
        ("a" * 999, "most 200"),
    ]:
        expect(search(page, tiny, query)).to_have_count(0)
        expect(status).to_contain_text(said)


def test_what_is_typed_before_the_index_arrives_is_searched_for(tiny, page):
    held = []
    page.route("**/searchindex.js", lambda route: held.append(route))
    with page.expect_request("**/searchindex.js"):
        page.goto(f"{(tiny / 'search.html').as_uri()}?q=zebra", wait_until="commit")
    box = page.get_by_role("searchbox", name="Words to find")
    box.fill("walrus")
    held[0].continue_()
    expect(page.locator("#search-results li")).to_contain_text(["A walrus hides"])
    expect(box).to_have_value("walrus")


def test_back_returns_to_the_result_that_was_followed(tiny, page):
    link = search(page, tiny, "zebra").nth(24).get_by_role("link")
    page.get_by_role("button", name="More results").click()
    link.scroll_into_view_if_needed()
    place = link.bounding_box()
    link.click()
    page.wait_for_url("**/second.html#*")
    page.go_back()
    expect(link).to_be_focused()
    expect(link).to_be_in_viewport()
    assert link.bounding_box() == pytest.approx(place, abs=1)


@pytest.mark.heavy
def test_the_index_follows_an_edited_page_and_a_removed_one(tmp_path):
    book = tiny_book(
        tmp_path, kept="# Kept\n\nA yak.\n", old="# Old\n\nA gnu.\n", new="# N\n\nElk.\n"
    )
    site = book / "_build" / "html"
    build("site", cwd=book)
    edit(book / "chapters" / "new.md", "Elk", "Emu 尤度")
    edit(book / "_toc.yml", "  - file: chapters/old\n", "")
    (book / "chapters" / "old.md").unlink()
    build("site", cwd=book)
    index = (site / "searchindex.js").read_text("utf-8")
    assert re.findall("yak|gnu|Elk|Emu", index) == ["yak", "Emu"]
    assert soup(site, "new").select_one("article [lang=ja]").text == "尤度"


@pytest.mark.heavy
def test_a_site_without_solutions_has_none_in_its_index(tiny, tmp_path):
    build("site", "--without-solutions", "--out", tmp_path, cwd=tiny.parents[1])
    index = (tmp_path / "searchindex.js").read_text("utf-8")
    assert "walrus" in index and "flamingos" not in index


def test_the_books_own_terms_lead_to_their_definitions(site, page):
    search(page, site, "")
    for query, first in {
        "MLE": "Maximum-likelihood|Definition .* Likelihood",
        "MAP": "MAP estimation",
        "IRLS": "Iteratively reweighted",
        "L2": "Ridge regression",
        "RSS": "RSS|Residual sum",
        "KL": "KL divergence",
        "sigma": "σ",
        "最尤": "Maximum-likelihood|Definition .* Likelihood",
        "positive definite": "Definition .* The sign of a symmetric matrix",
        "fit_logistic": "fit_logistic",
        "logistic regression": "Logistic regression|Definition .* logistic regression",
        "SVM": "Support vector machine",
        "step size": "Step size|Learning rate",
    }.items():
        assert re.match(first, titles(page, query)[0]), query


def test_the_words_of_japanese_textbooks_find_their_entries(site, page):
    search(page, site, "")
    words = "二乗誤差 クロスエントロピー ヘッシアン 凸性 局所最適解 活性化関数"
    for word in f"{words} 教師信号 閾値 重回帰 スパース性 訓練データ 分類".split():
        assert any(re.search(f"[(、]{word}[)、]", t) for t in titles(page, word)[:3]), word


def test_a_students_question_finds_its_passage_among_the_first_three(site, page):
    assert unanswered(page, site, QUESTIONS["tuned"]) == []
    assert len(unanswered(page, site, QUESTIONS["held_out"])) <= 3


def test_no_passage_of_the_book_has_latex_or_a_buttons_label(site):
    script = (site / "searchindex.js").read_text("utf-8")
    pages = json.loads(script[script.index("{") : -1])["pages"]
    places = [p for page in pages for p in page["places"] if p["kind"] not in {"code", "function"}]
    texts = [p["title"] + " " + passage["text"] for p in places for passage in p["passages"]]
    stray = re.compile(r"\\[a-zA-Z(]|mathbf|\bfrac\b|>>>|Show the code for this")
    assert len(texts) > 500
    assert not [text for text in texts if stray.search(text)]


def test_a_figures_verdict_is_right_after_a_search_for_its_words(site, page):
    search(page, site, "positive definite").locator("a[href$='#def-definite']").click()
    page.wait_for_url("**/*#def-definite")
    figure = page.locator("#fig-definite")
    verdict = figure.locator("output").last
    expect(verdict).to_have_text("positive definite")
    figure.get_by_role("slider", name="M₂₂").press("Home")
    expect(verdict).to_have_text("indefinite")
    assert not page.locator("script[src*=highlight]").count()
