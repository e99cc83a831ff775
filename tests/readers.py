"""Readers with a home and an environment of their own, and the JupyterLab that they work in."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from built_book import ROOT, guarded_page
from playwright.sync_api import expect
from ports import listening_port, until

LONG = 300_000  # milliseconds for a whole chapter to run on a busy machine
SCRIPTABLE = "--LabApp.expose_app_in_browser=True"
QUIET_LAB = [
    *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--LabApp.news_url=None"),
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]


class Reader:
    """Without a `venv` of their own, they use the one that runs the tests."""

    def __init__(self, home, venv=None):
        self.home, self.venv = home, venv or Path(sys.prefix)
        ours = "JUPYTER|XDG_|PYTHON" if venv else "JUPYTER|XDG_"
        inherited = {k: v for k, v in os.environ.items() if not re.match(ours, k)}
        path = os.pathsep.join([str(self.venv / "bin"), os.environ["PATH"]])
        self.env = {**inherited, "HOME": str(home), "PATH": path, "OMP_NUM_THREADS": "1"}

    @classmethod
    def installing(cls, home, *requirements):
        reader = cls(home, home / "environment")
        subprocess.run([sys.executable, "-m", "venv", reader.venv], check=True)
        uv = [sys.executable, "-m", "uv", "pip", "install", "--python", reader.venv]
        reader.run(*uv, *requirements, at_home=False)  # pip takes ten times as long
        return reader

    def pip(self, *arguments):
        return self.run("python", "-m", "pip", *arguments, at_home=False)

    def run(self, *command, cwd=None, at_home=True):
        """pip runs with our own home, which knows where packages come from."""
        env = self.env if at_home else self.env | {"HOME": os.environ["HOME"]}
        done = subprocess.run(
            command, cwd=cwd or self.home, env=env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    @contextmanager
    def jupyterlab(self, *command, cwd):
        """Start a JupyterLab on loopback."""
        runtime = self.home / f".runtime-{time.time_ns()}"
        env = {**self.env, "JUPYTER_RUNTIME_DIR": str(runtime)}
        server = subprocess.Popen([*command, *QUIET_LAB], cwd=cwd, env=env)
        try:
            # With no limit, since `lab` may have to wait for the book to be built.
            while not list(runtime.glob("jpserver-*-open.html")):
                assert server.poll() is None
                time.sleep(0.2)
            until(lambda: listening_port(server))
            details = json.loads(next(runtime.glob("jpserver-*.json")).read_text())
            yield Lab(details["url"], details["token"])
        finally:
            server.terminate()
            server.wait()


class Lab:
    def __init__(self, url, token):
        self.url, self.token = url, token

    def open(self, page, file):
        page.goto(f"{self.url}lab/tree/{file}?token={self.token}&reset")
        expect(page.locator(".jp-Notebook .jp-Cell").first).to_be_visible(timeout=LONG)
        wait_for_kernel(page, "Idle")

    def open_beside(self, page, file, with_kernel=False):
        """In a JupyterLab that is on screen already, and was started with `SCRIPTABLE`."""
        options = {"path": file, "kernelPreference": {"shouldStart": with_kernel}}
        page.evaluate(
            "async (options) => { await jupyterapp.commands.execute('docmanager:open', options); }",
            options,
        )
        expect(page.locator(".jp-Notebook .jp-Cell").first).to_be_visible(timeout=LONG)
        if with_kernel:
            wait_for_kernel(page, "Idle")

    def close_all(self, page):
        page.evaluate("[...jupyterapp.shell.widgets('main')].forEach((tab) => tab.dispose())")
        expect(page.locator(".jp-Notebook")).to_have_count(0)
        self.stop_kernels(page)

    def stop_kernels(self, page):
        headers = {"Authorization": f"token {self.token}"}
        for session in page.request.get(f"{self.url}api/sessions", headers=headers).json():
            page.request.delete(f"{self.url}api/sessions/{session['id']}", headers=headers)


def copy_of_repository(directory):
    leftovers = shutil.ignore_patterns(
        ".*", "_build", "node_modules", "__pycache__", "my-notebooks"
    )
    return shutil.copytree(ROOT, directory, ignore=leftovers)


def wait_for_kernel(page, state):
    expect(page.locator("#jp-main-statusbar")).to_contain_text(f"| {state}", timeout=LONG)


def run_all(page):
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.get_by_text("Run All Cells", exact=True).click()
    # "Busy" may come and go unseen, but a number stays.
    numbered = page.locator(".jp-InputPrompt", has_text=re.compile(r"\[\d+\]"))
    expect(numbered.first).to_be_attached(timeout=LONG)
    # The kernel is idle for a moment between cells, but a cell that waits shows a star.
    waiting = page.locator(".jp-InputPrompt", has_text="[*]")
    expect(waiting).to_have_count(0, timeout=LONG)
    wait_for_kernel(page, "Idle")


def save(page):
    with page.expect_response(
        lambda reply: reply.request.method == "PUT" and "contents" in reply.url
    ):
        page.keyboard.press("Control+s")


@contextmanager
def page_for_lab(browser):
    """JupyterLab logs harmless errors of its own, so only requests to other hosts count here."""
    problems = []
    page = guarded_page(browser, problems)
    yield page
    page.context.close()
    assert not [problem for problem in problems if "another host" in problem]


@pytest.fixture
def lab_page(browser):
    with page_for_lab(browser) as page:
        yield page
