"""Fixtures for the real book, built once a run, and for a browser that stays on this machine."""

import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import preloaded
import pytest
from filelock import FileLock
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[1]
JAPANESE_BOOK = ROOT / "_build" / "japanese-book"
# The fixture, its command and its folder. The site comes last, since it offers the PDFs.
EDITIONS = [("pdfs", "pdf", "pdf"), ("pdfs", "slides", "pdf"), ("site", "site", "html")]
SPHINX_COMMANDS = {"notebooks", "pdf", "site", "slides"}
expect.set_options(timeout=60_000)  # only a failure waits so long, however busy the machine
# Playwright matches a pattern itself, where it would ask a function about every request.
ELSEWHERE = re.compile(r"^(?!(?:file|data|blob):|\w+://127\.0\.0\.1(?::\d+)?/)")
QUIET_CHROMIUM = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


def likelihood_book(*arguments, cwd=ROOT, afresh=False, **options):
    """Run the command as a reader would, and return the finished process.

    A test's own book is built with Sphinx already loaded, unless it asks for a Python `afresh`.
    """
    env = options.get("env", os.environ)
    is_small_build = cwd != ROOT and arguments and arguments[0] in SPHINX_COMMANDS
    is_plain = options.keys() <= {"env"} and env.get("PYTHONPATH") == os.getenv("PYTHONPATH")
    if "PYTEST_VERSION" in os.environ and is_small_build and is_plain and not afresh:
        return preloaded.run(list(map(str, arguments)), cwd, env)
    command = [sys.executable, "-m", "likelihood_book", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, **options)


@contextmanager
def started(*arguments, cwd=ROOT, **options):
    """The command, running as in a terminal of its own, where Ctrl-C ends it."""
    running = subprocess.Popen(
        [sys.executable, "-m", "likelihood_book", *map(str, arguments)],
        cwd=cwd,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
        **options,
    )
    try:
        yield running
    finally:
        if running.poll() is None:
            os.killpg(running.pid, signal.SIGINT)
        running.wait()


def build(*arguments, **options):
    """Run the command, and fail the test with its message unless it succeeds."""
    done = likelihood_book(*arguments, **options)
    if done.returncode:
        pytest.fail(done.stdout + done.stderr, pytrace=False)
    return done


@pytest.fixture(scope="session")
def once(tmp_path_factory, worker_id):
    """Do a named piece of work in the first worker that asks, while any others wait."""
    shared = tmp_path_factory.getbasetemp()
    shared = shared if worker_id == "master" else shared.parent

    def do(name, work):
        with FileLock(shared / f"{name}.lock"):
            if not (shared / f"{name}.done").exists():
                work()
                (shared / f"{name}.done").touch()

    return do


@pytest.fixture(scope="session")
def built(request, once):
    """Build, once for all the workers, the editions that this run's tests need."""
    only = request.config.getoption("only")
    folder = ROOT / "_build" / "only" / "+".join(only) if only else ROOT / "_build"
    needed = {name for item in request.session.items for name in item.fixturenames}

    def build_all():
        for fixture, command, _ in EDITIONS:
            if fixture in needed:
                part = ["--only", *only, "--out", folder] if only else []
                build(command, "--language", "en", *part)

    once("english", build_all)
    return {fixture: folder if only else folder / name for fixture, _, name in EDITIONS}


@pytest.fixture(scope="session")
def site(built):
    """The directory of the built website. Its pages are chapters/NAME.html."""
    return built["site"]


@pytest.fixture(scope="session")
def pdfs(built):
    """The directory that holds book.pdf, book-student.pdf and slides-NN.pdf."""
    return built["pdfs"]


@pytest.fixture(scope="session")
def japanese_site(request, once):
    """As `site`. It is built from a copy of the sources, so that `site` stays English alone."""
    only = request.config.getoption("only")
    out = JAPANESE_BOOK / "_build" / ("+".join(only) if only else "html")

    def copy_and_build():
        for folder in ("chapters", "lectures", "locale"):
            shutil.rmtree(JAPANESE_BOOK / folder, ignore_errors=True)
            shutil.copytree(ROOT / folder, JAPANESE_BOOK / folder)
        for name in ("_config.yml", "_toc.yml"):
            shutil.copy2(ROOT / name, JAPANESE_BOOK)
        part = ["--only", *only, "--out", out] if only else []
        build("site", "--language", "ja", *part, cwd=JAPANESE_BOOK)

    once("japanese site", copy_and_build)
    return out / "ja"


@pytest.fixture(scope="session")
def japanese_pdfs(japanese_site, once):
    """As `pdfs`, from the pages that were run for the Japanese site."""

    def typeset():
        for command in ("pdf", "slides"):
            build(command, "--language", "ja", cwd=JAPANESE_BOOK)

    once("japanese pdfs", typeset)
    return JAPANESE_BOOK / "_build" / "ja" / "pdf"


@contextmanager
def chromium():
    # The same engine, without the windows and toolbars that cost most of a short test.
    path = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    assert path, "chromium is not on PATH; `make test` installs it"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET_CHROMIUM)


@pytest.fixture(scope="session")
def browser():
    with chromium() as running:
        yield running


def guarded_page(browser, problems, **options):
    """A page that aborts requests to other hosts, and lists them and its errors in `problems`."""

    def refuse(route):
        problems.append(f"request to another host: {route.request.url}")
        route.abort()

    def note(message):
        if message.type == "error":
            problems.append(f"console error: {message.text} ({message.location.get('url')})")

    context = browser.new_context(**{"viewport": {"width": 1400, "height": 900}, **options})
    context.route(ELSEWHERE, refuse)
    page = context.new_page()
    page.on("console", note)
    page.on("pageerror", lambda error: problems.append(f"uncaught error: {error}"))
    return page


@pytest.fixture
def new_page(browser):
    """Open guarded pages with Playwright's context options, such as `has_touch=True`."""
    problems, pages = [], []

    def open_page(**options):
        pages.append(guarded_page(browser, problems, **options))
        return pages[-1]

    yield open_page
    for page in pages:
        page.context.close()
    assert not problems, "\n".join(problems)


@pytest.fixture
def page(new_page):
    """A page that fails its test on a console error or a request to another host."""
    return new_page()
