"""The book's public addresses: its repository, its site, and Binder."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from urllib.parse import quote, urlencode, urlsplit

from helpers import language
from likelihood_book.project.errors import BookError


def web_address(remote: str) -> str | None:
    """The https address of a git remote, without its credentials. A local path has none."""
    if scp_style := re.fullmatch(r"[\w.-]+@([\w.-]+):(.+)", remote):
        remote = "ssh://{}/{}".format(*scp_style.groups())
    parts = urlsplit(remote)
    path = parts.path.strip("/").removesuffix(".git")
    if parts.scheme not in {"https", "http", "ssh", "git"} or not parts.hostname or not path:
        return None
    port = f":{parts.port}" if parts.port and parts.scheme == "https" else ""
    return f"https://{parts.hostname}{port}/{quote(path, safe='/%')}"


def repository(book: Path) -> str | None:
    """BOOK_REPO_URL, else the remote of the book's own checkout."""
    if given := os.environ.get("BOOK_REPO_URL"):
        if address := web_address(given):
            return address
        raise BookError("BOOK_REPO_URL must look like https://github.com/OWNER/REPOSITORY")
    return web_address(_ask_git(book, "config", "--get", "remote.origin.url"))


def package(book: Path) -> str | None:
    """Where pip finds the commit that is being built: as an archive, if the host's is known."""
    if not (address := repository(book)):
        return None
    commit = _ask_git(book, "rev-parse", "--verify", "--quiet", "HEAD") or "HEAD"
    host = urlsplit(address).hostname or ""
    if host in {"github.com", "codeberg.org"}:
        return f"{address}/archive/{commit}.zip"
    if host.startswith("gitlab."):
        return f"{address}/-/archive/{commit}/book.zip"
    return f"git+{address}@{commit}"


def _ask_git(book: Path, *question: str) -> str:
    # Without this test git would report the repository that an installed copy happens to lie in.
    if not (book / ".git").exists() or not shutil.which("git"):
        return ""
    return subprocess.run(["git", *question], cwd=book, capture_output=True).stdout.decode().strip()


def site(code: str | None = None) -> str | None:
    """Where the site is published in a language, by default the current: under BOOK_SITE_URL."""
    given = os.environ.get("BOOK_SITE_URL")
    if given and not re.fullmatch(r"https?://[^\s?#@]+", given):
        raise BookError("BOOK_SITE_URL must look like https://OWNER.github.io/REPOSITORY")
    return quote(f"{given.rstrip('/')}/{folder(code)}".rstrip("/"), safe=":/%") if given else None


def folder(code: str | None = None) -> str:
    """Where a language, by default the current one, is within the site. English is at its root."""
    code = code or language.current()
    return "" if code == language.ENGLISH else f"{code}/"


def figure_page(label: str) -> str:
    """The path, within the site, of the page that holds one live figure alone."""
    return f"figures/{label}.html"


def new_issue(repository: str, title: str, text: str) -> str | None:
    """The link that opens an issue with these words, if the host is GitHub or a GitLab."""
    host = urlsplit(repository).hostname or ""
    if host == "github.com":
        form, fields = "issues/new", {"title": title, "body": text}
    elif host.startswith("gitlab."):
        form, fields = "-/issues/new", {"issue[title]": title, "issue[description]": text}
    else:
        return None
    return f"{repository}/{form}?{urlencode(fields, quote_via=quote)}"


def binder(hub: str, repository: str, file: str) -> str:
    """The link that opens `file` of the repository's default branch in JupyterLab."""
    parts = urlsplit(repository)
    on_github = parts.hostname == "github.com"
    source = f"gh{parts.path}" if on_github else f"git/{quote(repository, safe='')}"
    return f"{hub}/v2/{source}/HEAD?{urlencode({'urlpath': f'lab/tree/{file}'})}"
