"""Where a page of the site is in its other languages. Each but English is a folder of the site."""

import posixpath
from typing import NamedTuple
from urllib.parse import quote

from sphinx.config import Config

from helpers import language
from likelihood_book.project import addresses


class Alternate(NamedTuple):
    code: str  # as HTML writes it, such as pt-BR
    name: str  # in that language
    link: str  # from the page itself, so that it works from a disk
    address: str  # for search engines, which want a whole one


def of(config: Config, file: str) -> list[Alternate]:
    """`file` in every language of the site, its own included; or none if there is only one."""
    codes = config.book_languages
    return [_alternate(code, file) for code in codes] if len(codes) > 1 else []


def _alternate(code: str, file: str) -> Alternate:
    here, there = (addresses.folder(each) + quote(file) for each in (language.current(), code))
    link = posixpath.relpath(f"/{there}", posixpath.dirname(f"/{here}"))
    site = addresses.site(language.ENGLISH)
    tag = code.replace("_", "-")
    return Alternate(tag, language.own_name(code), link, f"{site}/{there}" if site else link)
