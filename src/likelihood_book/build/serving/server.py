"""Serves the site with Tornado, builds it when a source changes, and tells the open pages."""

import asyncio
import errno
import logging
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml
from tornado import httpserver, netutil, web, websocket

from likelihood_book.build import publish
from likelihood_book.build.serving.standby import Standby
from likelihood_book.project import addresses, sources
from likelihood_book.project.errors import BookError

HOST = "127.0.0.1"
HOST_NAMES = r"(127\.0\.0\.1|localhost)"  # any other is a web site that has pointed its name here
SECONDS_BETWEEN_LOOKS = 0.2
NO_PAGE = '<!DOCTYPE html><html lang="en"><title>No page</title><p>There is no such page yet.</p>'


class News:
    """What every open page is told. "edition" changes with each build that succeeds."""

    def __init__(self) -> None:
        self.latest: dict[str, Any] = {"edition": "", "building": True, "error": ""}
        self.listeners: set[websocket.WebSocketHandler] = set()

    def announce(self, **changes: object) -> None:
        self.latest |= changes
        for listener in self.listeners:
            with suppress(websocket.WebSocketClosedError):
                listener.write_message(self.latest)


class Listener(websocket.WebSocketHandler):
    def open(self, *_: str, **__: str) -> None:
        self.settings["news"].listeners.add(self)
        self.write_message(self.settings["news"].latest)

    def on_close(self) -> None:
        self.settings["news"].listeners.discard(self)


class Files(web.StaticFileHandler):
    """Pages get their script here, so that the site on disk is the one to publish."""

    async def get(self, path: str, include_body: bool = True) -> None:
        if not path.endswith(".html"):
            return await super().get(path, include_body)
        self.path = self.parse_url_path(path)
        file = self.validate_absolute_path(self.root, self.get_absolute_path(self.root, self.path))
        return self._finish_page(Path(str(file)).read_bytes())

    def write_error(self, status_code: int, **details: Any) -> None:
        self._finish_page(NO_PAGE.encode())

    def _finish_page(self, html: bytes) -> None:
        edition = self.settings["news"].latest["edition"]
        script = f'<script src="/_serve/refresh.js" data-edition="{edition}"></script>'
        self.finish(html + script.encode())

    def set_default_headers(self) -> None:
        self.set_header("Cache-Control", "no-store")

    def compute_etag(self) -> None:
        """Tornado would remember the first that a file had."""


def _signs(files: Iterable[Path]) -> dict[Path, list[int]]:
    signs = {}
    for file in files:
        with suppress(OSError):  # an editor may remove a file as it saves it
            signs[file] = sources.sign(file)
    return signs


def _code() -> dict[Path, list[int]]:
    return _signs(sources.files_in(sources.HELPERS, sources.PACKAGE))


def _places(book: Path, needed: list[Path]) -> list[Path]:
    """The files and folders to watch."""
    with suppress(BookError, OSError, yaml.YAMLError):  # which the build reports
        needed = [*needed, *sources.book_folders(book)]
    return [book / "_config.yml", book / "_toc.yml", *sources.language_files(book), *needed]


def _text(places: list[Path]) -> dict[Path, list[int]]:
    return _signs([*(place for place in places if place.is_file()), *sources.files_in(*places)])


async def _keep_building(job: publish.Job, news: News) -> None:
    needed: list[Path] = []
    code, standby = _code(), Standby(job)
    try:
        while True:
            start, text = time.time_ns(), _text(_places(job.book, needed))
            news.announce(building=True)
            error, found = await asyncio.to_thread(standby.build)
            if error:
                print(f"likelihood-book: {error}", file=sys.stderr, flush=True)
            else:
                print(f"Built in {(time.time_ns() - start) / 1e9:.1f} s", flush=True)
            edition = {} if error else {"edition": str(start)}
            news.announce(building=False, error=error, **edition)
            standby.dismiss()
            standby = Standby(job)
            needed = needed if error else found
            places = _places(job.book, needed)
            # Of the files that this build has led to, one saved meanwhile calls for another.
            text = {file: sign for file, sign in _text(places).items() if sign[1] < start} | text
            while (code, text) == (_code(), _text(places)):
                await asyncio.sleep(SECONDS_BETWEEN_LOOKS)
            if code != _code():
                standby.dismiss()
                code, standby = _code(), Standby(job)
    finally:
        standby.dismiss()


async def _serve(job: publish.Job, port: int) -> None:
    try:
        sockets = netutil.bind_sockets(port, HOST)
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        raise BookError(f"port {port} is in use; choose another with --port") from None
    news = News()
    application = web.Application(news=news)
    routes: Any = [
        ("/", web.RedirectHandler, {"url": f"/{addresses.folder()}index.html", "permanent": False}),
        ("/_serve/news", Listener),
        (r"/_serve/(refresh\.js)", Files, {"path": str(Path(__file__).parent)}),
        ("/(.*)", Files, {"path": str(job.whole_site)}),
    ]
    application.add_handlers(HOST_NAMES, routes)
    httpserver.HTTPServer(application).add_sockets(sockets)
    print(f"Serving http://{HOST}:{sockets[0].getsockname()[1]}/ until Ctrl-C", flush=True)
    await _keep_building(job, news)


def serve(job: publish.Job, port: int) -> None:
    logging.getLogger("tornado.access").setLevel(logging.ERROR)
    asyncio.run(_serve(job, port))
