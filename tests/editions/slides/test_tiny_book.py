"""What a lecturer gets from a tiny book: one chapter with no frames, and two with them."""

import os
import re
import shutil
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from built_book import ROOT, build, likelihood_book
from editions.slides import looking
from playwright.sync_api import expect
from publishing import pdf_pages, pdf_text, plain, poppler, soup

pytestmark = pytest.mark.heavy
COVER = {"lecturer": r"<b>A & B</b> \relax", "course": "Stats_1, 50% #2", "date": "2027-01-12"}
SITE = "https://owner.example/book"
CROWDED = "".join(
    f"\n:::{{frame}} {title}\n:minutes: 1\n\n{text}\n:::\n"
    for title, text in {
        "Too long": "- An item\n" * 20 + "- The last item",
        "Too wide": "$$" + "1 + " * 60 + "1$$",
        "Too small": ":split: 25\n```{show} fig-bowl\nIt is squeezed.\n```\n|||\nWords.",
    }.items()
).replace("\n\n:split:", "\n:split:")
SIGNS = r"""
:::{frame} Signs
:minutes: 1

- <5% of birds weigh > 6 kg
- **p**<0.05 and n>30

```{raw} latex
\label{here}This is page \pageref{here}.
```
:::
"""


def copy_tiny_book(directory):
    shutil.copytree(Path(__file__).with_name("tiny_book"), directory)
    config = (ROOT / "_config.yml").read_text("utf-8")
    for name, value in COVER.items():
        written = value if name == "date" else f"'{value}'"
        config = config.replace(f'book_{name}: ""', f"book_{name}: {written}")
    (directory / "_config.yml").write_text(config, "utf-8")
    return directory


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    book = copy_tiny_book(tmp_path_factory.mktemp("lectures") / "book")
    with (book / "chapters" / "03-borrowing.md").open("a", encoding="utf-8") as chapter:
        chapter.write(CROWDED + SIGNS)
    env = {**os.environ, "BOOK_SITE_URL": SITE}
    said = [build(command, cwd=book, env=env).stdout for command in ("slides", "site")]
    (book / "_build" / "said.txt").write_text("".join(said), "utf-8")
    return book / "_build"


def frames(tiny, name):
    return [
        plain(frame.get_text(" ")) for frame in looking.markup(tiny / "html", name).select(".frame")
    ]


def opened(page, tiny, frame):
    return looking.open_deck(page, tiny / "html", "02-written", frame)


def frame_number(page):
    return page.evaluate("Reveal.getIndices().h + 1")


def values(figure):
    return figure.evaluate("root => root.liveFigure.values")


@pytest.mark.parametrize("chapter", ["01-plain", "02-written"])
def test_every_cover_names_lecturer_course_and_date_as_text(tiny, chapter):
    credits = looking.markup(tiny / "html", chapter).select(".credits p")
    assert [line.text for line in credits] == list(COVER.values())
    assert " ".join(COVER.values()) in pdf_pages(tiny / "pdf" / f"slides-{chapter[:2]}.pdf")[0]


def test_frames_leave_no_trace_in_the_other_editions(tiny):
    site = tiny / "html"
    for file in ("chapters/02-written.html", "searchindex.js", "downloads/02-written.ipynb"):
        assert not re.search("(?i)whisper|afterword|afterthought", (site / file).read_text("utf-8"))
    page = soup(site, "02-written")
    assert [tag.text[:5] for tag in page.select(".eqno, .step-number")] == ["(2.1)", "(2.2)"]
    assert page.select_one('a[href="../slides/02-written.html"]')


def test_both_forms_show_what_was_asked_for_with_the_books_numbers(tiny):
    for written, borrowing in [
        (frames(tiny, "02-written"), frames(tiny, "03-borrowing")),
        [pdf_pages(tiny / "pdf" / f"slides-0{number}.pdf")[1:-1] for number in (2, 3)],
    ]:
        steps, figure, vote, answer, unnumbered = written
        assert "multiply out (2.1)" in steps
        assert "Afterword on (2.1)" in steps
        assert "Figure 2.1 The loss grows" in figure
        assert "half of 2.0 one?" in vote
        assert re.search("twice a half is 1.0.*123.5", answer)
        assert re.search("count them.*collect.*distribute.*It is one", unnumbered)
        assert not re.search(r"\(2\.\d\)|write it twice|halving", unnumbered)
        assert "Figure 2.1 It is the same bowl" in borrowing[0]
        assert re.search(r"Theorem 1\.1.*Table 1\.1.*Gentoo.*twice a half", borrowing[1])
        assert "3700" not in borrowing[1]


def test_the_handout_has_no_notes_and_answers_a_vote_on_a_later_page(tiny):
    _, _, _, vote, answer, *_ = pdf_pages(tiny / "pdf" / "slides-02.pdf")
    assert "✓" not in vote
    assert "Yes ✓" in answer
    assert "Whisper" not in pdf_text(tiny / "pdf" / "slides-02.pdf")


def test_the_printed_notes_have_each_frame_beside_what_to_say(tiny):
    pdf = tiny / "pdf" / "slides-02-notes.pdf"
    words = poppler("pdftotext", "-bbox", pdf, "-")

    def corner(word):
        return map(float, re.search(rf'xMin="(\S+)" yMin="(\S+)".*>{word}<', words).groups())

    (left, frame_top), (right, top), (_, next_top) = map(corner, ["Afterword", "Whisper", "again."])
    assert left < 280 < right
    assert top < frame_top < next_top
    assert "It is one" in pdf_text(pdf)  # the last frame
    assert not (tiny / "pdf" / "slides-01-notes.pdf").exists()  # which has no notes
    assert soup(tiny / "html", "02-written").select(f'a[href="../downloads/{pdf.name}"]')


@pytest.mark.parametrize(("deck", "state", "loss"), [(2, [1.5, 2], "4.25"), (3, [-2, 0], "4.00")])
def test_a_link_in_the_handout_opens_the_state_on_its_page(tiny, page, deck, state, loss):
    pdf = tiny / "pdf" / f"slides-0{deck}.pdf"
    number, link = re.search(rf"(\d+) +\w+ +{SITE}(\S+)", poppler("pdfinfo", "-url", pdf)).groups()
    assert f"loss: {loss}" in pdf_pages(pdf)[int(number) - 1]
    page.goto((tiny / "html").as_uri() + link)
    expect(page.locator("output")).to_have_text(loss)
    assert values(page.locator('.live-figure[data-label="fig-bowl"]')) == state


def test_a_frame_shows_one_row_of_four_panels(tiny, page):
    looking.open_deck(page, tiny / "html", "03-borrowing", 4)
    live = "".join(page.locator(".present .figure-panel:visible").all_text_contents())
    for shown in (live, pdf_pages(tiny / "pdf" / "slides-03.pdf")[3]):
        assert re.findall("North|East|South|West", shown) == ["South", "West"]


def test_a_figure_has_a_page_of_its_own(tiny, page):
    page.goto((tiny / "html" / "figures" / "fig-bowl.html").as_uri() + "?fig-bowl=2,1")
    expect(page.locator("output")).to_have_text("5.00")
    assert page.locator(".figure-source a").get_attribute("href") == (
        "../chapters/02-written.html#fig-bowl"
    )


def test_steps_and_what_follows_them_appear_a_click_at_a_time(tiny, page):
    opened(page, tiny, 2)
    for words in ("distribute", "multiply out", "Afterword"):
        expect(page.locator(".present").get_by_text(words)).to_be_hidden()
        page.keyboard.press("PageDown")
        expect(page.locator(".present").get_by_text(words)).to_be_visible()
    assert frame_number(page) == 2
    page.evaluate("Reveal.slide(3)")
    expect(page.locator(".present").get_by_text("First thought")).to_be_visible()
    expect(page.locator(".present").get_by_text("Afterthought")).to_be_hidden()


def test_a_deck_starts_though_a_font_fails_to_load(tiny, page):
    page.add_init_script("document.fonts.add(new FontFace('Lost', 'local(\"No such font\")'))")
    opened(page, tiny, 2)
    expect(page.locator(".present h2")).to_be_visible()


def test_a_step_takes_its_new_size_at_once_so_that_its_frame_is_measured_truly(tiny, page):
    opened(page, tiny, 4)
    sizes = page.locator(".present .column > .fragment, .present li.fragment").first.evaluate(
        """(step) => [false, true, false].map((roomy) => {
            step.closest("section").classList.toggle("roomy", roomy);
            return getComputedStyle(step).fontSize;
        })"""
    )
    assert sizes == ["30px", "35px", "30px"]


def test_a_clicker_turns_frames_after_a_slider_was_touched(tiny, page):
    figure = opened(page, tiny, 3).locator(".live-figure")
    assert values(figure) == [1.5, 2]
    slider = figure.get_by_role("slider", name="w", exact=True)
    for key, frame in {"PageDown": 4, "ArrowRight": 4, "PageUp": 2, "ArrowLeft": 2}.items():
        page.evaluate("Reveal.slide(2)")
        slider.click()
        slider.focus()
        before = values(figure)
        page.keyboard.press(key)
        assert (frame_number(page), values(figure)) == (frame, before)
    assert before[0] == pytest.approx(0, abs=0.05)


def test_the_arrows_move_a_slider_that_was_reached_with_tab(tiny, page):
    figure = opened(page, tiny, 3).locator(".live-figure")
    figure.locator(".figure-play").first.focus()
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowLeft")
    assert values(figure)[1] < 2
    page.keyboard.press("PageDown")
    assert frame_number(page) == 4


def test_the_speaker_view_has_notes_and_a_clock_and_shares_the_rooms_figure(tiny, page):
    with opened(page, tiny, 2).expect_popup() as popup:
        page.keyboard.press("s")
    speaker = popup.value
    notes = speaker.locator(".speaker-controls-notes .value")
    expect(notes).to_contain_text("2.5 min", timeout=looking.PATIENCE)
    expect(notes.locator("math msup")).to_be_visible()
    for clock in (".clock-value", ".timer .seconds-value", ".pacing .seconds-value"):
        expect(speaker.locator(clock)).to_contain_text(
            re.compile(r"\d\d"), timeout=looking.PATIENCE
        )
    copy = speaker.frame_locator("#current-slide iframe")
    expect(copy.locator("body.started")).to_be_attached(timeout=looking.PATIENCE)
    expect(copy.locator(".present h2")).to_have_text("Steps")
    assert frame_number(page) == 2
    page.evaluate("Reveal.slide(2)")
    expect(notes).to_contain_text("Whisper again", timeout=looking.PATIENCE)
    copy.get_by_role("slider", name="height").fill("0", timeout=looking.PATIENCE)
    expect(page.locator("output")).to_have_text("2.25", timeout=looking.PATIENCE)
    page.get_by_role("slider", name="height").press("End")
    moved = page.locator("output").text_content()
    assert moved != "2.25"
    expect(copy.locator("output")).to_have_text(moved, timeout=looking.PATIENCE)
    page.reload()
    expect(page.locator("output")).to_have_text(moved, timeout=looking.PATIENCE)
    label = speaker.locator("#upcoming-slide .label").bounding_box()
    title = speaker.frame_locator("#upcoming-slide iframe").locator(".present h2").bounding_box()
    assert title["y"] >= label["y"] + label["height"]


def test_a_touched_control_leaves_the_keys_to_the_deck(tiny, page):
    opened(page, tiny, 3).get_by_role("slider", name="height").click()
    expect(page.locator(".live-figure :focus")).to_have_count(0)


def test_a_phone_has_arrows_that_turn_the_frames(tiny, new_page):
    page = opened(new_page(has_touch=True, is_mobile=True), tiny, 1)
    page.set_viewport_size({"width": 390, "height": 720})
    for arrow, number in (("next slide", 2), ("previous slide", 1)):
        page.get_by_role("button", name=arrow).tap()
        assert frame_number(page) == number


def test_a_chapter_without_frames_gets_a_deck_of_what_it_has(tiny):
    for deck in (frames(tiny, "01-plain"), pdf_pages(tiny / "pdf" / "slides-01.pdf")[1:-1]):
        outline, prose, items, table, figure, theorem = deck
        assert re.search("Only prose.*Other things", outline)
        assert re.search(r"Birds differ in mass\.\W+Flippers differ too", prose)
        assert re.search("Other things Here are two of them.*food.*sex", items)
        assert re.search(r"Table 1\.1.*Gentoo", table)
        assert "Figure 1.1 A square has four sides" in figure
        assert "Theorem 1.1 Masses are positive" in theorem
    picture = looking.markup(tiny / "html", "01-plain").select_one(".drawing img")
    assert (tiny / "html" / "slides" / picture["src"]).is_file()


def test_crowded_frames_are_found_in_both_forms_and_lose_nothing(tiny, page):
    deck = looking.each_frame(looking.open_deck(page, tiny / "html", "03-borrowing"))
    faults = {number: " ".join(found) for number, found in deck if found}
    assert list(faults) == [5, 6, 7]
    assert "too tall" in faults[5]
    assert "too wide" in faults[6]
    assert "too small" in faults[7]
    said = (tiny / "said.txt").read_text("utf-8")
    reports = re.findall(r"03-borrowing.md:\d+: .* too \w+, on page (\d) of slides-03", said)
    assert sorted(set(reports)) == ["5", "6", "7"]
    assert "The last item" in pdf_pages(tiny / "pdf" / "slides-03.pdf")[4]


def test_angle_brackets_are_not_taken_for_overlays(tiny):
    last = pdf_pages(tiny / "pdf" / "slides-03.pdf")[7]
    assert "<5% of birds weigh > 6 kg" in last
    assert "p<0.05 and n>30" in last


def test_a_deck_is_set_in_one_run_unless_it_refers_to_a_page(tiny):
    assert not (tiny / "latex" / "slides-01.nav").exists()  # which a second run would read
    outline = poppler("pdftohtml", "-xml", "-stdout", "-i", tiny / "pdf" / "slides-01.pdf")
    assert re.findall(r'<item page="(\d)">(.+?)<', outline)[-1] == ("4", "Other things")
    assert "This is page 8." in pdf_text(tiny / "pdf" / "slides-03.pdf")


def test_a_deck_that_is_not_a_whole_lecture_is_told_so(tiny):
    faults = looking.missing_from_lecture(looking.markup(tiny / "html", "02-written"))
    assert "it takes 8.5 minutes, not 75 to 90" in faults
    assert "no frame is of the kind recap" in faults
    assert "no frame is of the kind vote" not in faults
    assert next(fault for fault in faults if "notes" in fault) == "frame 4 has no notes"
    unsolved = '<section data-kinds="exercise" data-timing="60"><div class="frame"></div></section>'
    assert "no solution follows the exercise of frame 2" in looking.missing_from_lecture(
        BeautifulSoup(unsolved, "html.parser")
    )


def test_what_comes_from_a_page_left_out_is_replaced_by_a_notice(tmp_path):
    book = copy_tiny_book(tmp_path / "book")
    env = {**os.environ, "XDG_CACHE_HOME": str(tmp_path / "cache")}
    said = build("site", "--only", "03", "--out", tmp_path / "html", cwd=book, env=env).stdout
    notice = "fig-bowl is in “A written lecture”, which this build leaves out."
    assert notice in said
    assert notice in frames(tmp_path, "03-borrowing")[0]


MISTAKES = {  # the text of a frame, whose first line is at fault, and the cause that is given
    "```{show} thm-positiv\n```": "nothing has the label or title 'thm-positiv'; the nearest is",
    "```{show} fig-bowl\n```": "say what to see in fig-bowl",
    "```{show} fig-bowl\n:state: 3\nSee.\n```": "fig-bowl prints 2 states, not 3",
    "```{show} fig-bowl\n:state: w = 9\nSee.\n```": "w runs from -2",
    "```{show} fig-bowl\n:state: v = 1\nSee.\n```": "has no control v",
    "```{show} fig-square\n:state: w = 1\nSee.\n```": "no figure above has the label",
    "```{show} fig-four\nSee.\n```": "room for two of four panels",
    "```{show} eq-square\n:part: 4\n```": ":part: asks for 4, and eq-square has 3",
    "```{show} eq-square\n:parts: 1\n```": "Unknown option",
    "```{show} cell algebra\n```": "3 cells contain 'algebra'",
    "```{show} proof thm-positive\n```": "thm-positive has no proof",
    "```{show} guess\n```": "no boxes of class guess",
    "```{vote}\n- a\n- b\n```": "begin the right one with `- [x]`",
    "```{vote} open\n- a\n- [x] b\n```": "no later frame gives its {answer}",
    "```{answer} other\n```": "no {vote} other is open",
    "$$\na\n$$ (eq-new)": "a frame defines no label",
    "It is {eval}`nothing`.": "NameError: name 'nothing' is not defined",
    "```{eval} 1 / 0\n```": "ZeroDivisionError",
    "See {ref}`ex-nowhere`.": "undefined label: 'ex-nowhere'",
    "```{shew} eq-square\n```": "Unknown directive",
    "![A](absent.png)": "absent.png",
    "Then $\\nonsense$.": "nonsense",
}


def move_frames(book):
    """From the written chapter to a file of their own, which is returned."""
    chapter, lecture = (book / folder / "02-written.md" for folder in ("chapters", "lectures"))
    text = chapter.read_text("utf-8")
    written = re.search(r"^:::\{frame\}.*^:::\n", text, re.MULTILINE | re.DOTALL)[0]
    chapter.write_text(text.replace(written, ""), "utf-8")
    lecture.parent.mkdir()
    lecture.write_text(written, "utf-8")
    return lecture


def test_frames_in_their_own_file_give_the_same_deck_and_follow_its_edits(tiny, tmp_path):
    book = copy_tiny_book(tmp_path / "book")
    chapter = book / "chapters" / "02-written.md"
    whole, lecture = chapter.read_text("utf-8"), move_frames(book)
    # Neither a title nor a control's label is needed to refer to something.
    cell = '```{code-cell} python\nalgebra.derive("b + b'
    reworded = chapter.read_text("utf-8").replace("Three of a kind", "Thrice")
    one_line = '(twice)=\n```{code-cell} python\nalgebra.derive("b + b", "2 * b")\n```\n\n'
    chapter.write_text(reworded.replace(cell, f"{one_line}(three)=\n{cell}"), "utf-8")
    text = "% A comment\n\n" + lecture.read_text("utf-8").replace("Three of a kind", "three")
    text = text.replace("height = 2", "lift = 2")
    lecture.write_text(text, "utf-8-sig", newline="\r\n")
    with chapter.open("a", encoding="utf-8") as file:
        file.write("\n```{code-cell} python\nlift = height\n```\n")

    def rebuilt():
        return build("site", cwd=book).stdout, frames(book / "_build", "02-written")

    assert rebuilt()[1] == frames(tiny, "02-written")
    figure = looking.markup(book / "_build" / "html", "02-written").select_one("[data-state]")
    assert figure["data-state"] == "fig-bowl=1.5,2.0"
    page = soup(book / "_build" / "html", "02-written")
    assert "Whisper" not in page.text
    assert page.select("#twice")
    assert [tag.text[:5] for tag in page.select(".eqno, .step-number")] == ["(2.1)", "(2.2)"]

    lecture.write_text(text.replace("Afterword", "Postscript"), "utf-8")
    said, deck = rebuilt()
    assert "Postscript" in deck[0]
    assert "Running" not in said

    chapter.write_text(whole, "utf-8")
    shutil.copy(lecture, lecture.with_name("09-gone.md"))
    said, deck = rebuilt()
    assert deck == frames(tiny, "02-written")
    assert "Leaving out lectures/02-written.md: its chapter has frames of its own" in said
    assert "Leaving out lectures/09-gone.md" in said


@pytest.mark.parametrize("folder", ["chapters", "lectures"])
def test_each_mistake_stops_the_build_with_its_line_and_cause(tmp_path, folder):
    book = copy_tiny_book(tmp_path / "book")
    file = move_frames(book) if folder == "lectures" else book / folder / "02-written.md"
    text, causes = file.read_text("utf-8"), {}
    for mistake, cause in MISTAKES.items():
        text += "\n:::{frame} Wrong\n:minutes: 1\n\n"
        causes[text.count("\n") + 1] = cause
        text += f"{mistake}\n:::\n"
    for mistake, cause in {
        ":::{frame} Untimed\n:::": "say how long",
        "```{show} eq-square\n```": "inside a {frame}" if folder == "chapters" else "outside any",
    }.items():
        causes[text.count("\n") + 2] = cause
        text += f"\n{mistake}\n"
    file.write_text(text, "utf-8")
    done = likelihood_book("site", cwd=book)
    assert done.returncode == 1
    for line, cause in causes.items():
        place = f"{folder}/02-written.md:{line}"
        assert re.search(rf"{place}: .*{re.escape(cause)}", done.stderr), done.stderr
