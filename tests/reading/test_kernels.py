"""A page gives the same in a kernel that is forked from the template as in a new one."""

import json
import sys

import pytest
from built_book import build, likelihood_book
from publishing import notebook, soup, tiny_book

pytestmark = [pytest.mark.heavy, pytest.mark.skipif(sys.platform != "linux", reason="no template")]
FILLING = dict.fromkeys("abc", notebook("1"))
REPORT = """import sys
was_loaded = "pandas" in sys.modules
import json, multiprocessing, os, signal, warnings
import matplotlib.pyplot as plt, numpy as np, pandas as pd, scipy.stats, sympy
from pandas._config.config import _select_options

def double(x):
    return 2 * x

with multiprocessing.get_context("fork").Pool(1) as pool:
    doubled = pool.map(double, [1, 2])
state = {
    "pandas": {name: repr(pd.get_option(name)).lower() for name in _select_options("^display")},
    "path": sys.path,
    "signals": [callable(signal.getsignal(n)) or signal.getsignal(n) for n in (2, 13, 15, 17)],
    "folder": os.listdir(),
    "doubled": doubled,
}
plt.plot([1, 2])
state["matplotlib"] = {name: repr(value) for name, value in plt.rcParams.items()}
print(json.dumps([was_loaded, np.random.random(), state]))"""


def reports(folder, *names, others):
    book = tiny_book(folder, **dict.fromkeys(names, notebook(REPORT)), **others)
    build("site", cwd=book)
    pages = [soup(book / "_build" / "html", name) for name in names]
    assert all(page.select(".cell_output img") for page in pages)
    return [json.loads(page.select_one(".output").get_text()) for page in pages]


def test_a_forked_kernel_is_as_a_new_one_and_has_its_own_chance(tmp_path):
    ((was_loaded, _, new),) = reports(tmp_path / "few", "cells", others={})
    assert not was_loaded
    first, second = reports(tmp_path / "many", "cells", "more", others=FILLING)
    assert first[0] and second[0]
    assert first[1] != second[1]
    assert first[2] == second[2] == new


def test_a_matplotlibrc_beside_many_pages_is_read(tmp_path):
    code = "import matplotlib\nprint(matplotlib.rcParams['lines.linewidth'])"
    book = tiny_book(tmp_path, cells=notebook(code), **FILLING)
    (book / "chapters" / "matplotlibrc").write_text("lines.linewidth: 7.25")
    build("site", cwd=book)
    assert (
        soup(book / "_build" / "html", "cells").select_one(".output").get_text().strip() == "7.25"
    )


def test_the_death_of_a_forked_kernel_is_named_by_its_cell(tmp_path):
    book = tiny_book(tmp_path, cells=notebook("import os\nos._exit(3)"), **FILLING)
    done = likelihood_book("site", cwd=book)
    assert done.stderr == "likelihood-book: chapters/cells.md:7: the cell failed: Kernel died\n"


@pytest.mark.parametrize("mode", ["force", "cache"])
def test_a_page_may_choose_another_of_myst_nbs_ways_to_run(tmp_path, mode):
    page = notebook("print(6 * 7)").replace(
        "---\n", f"---\nmystnb: {{execution_mode: {mode}}}\n", 1
    )
    book = tiny_book(tmp_path, cells=page)
    build("site", cwd=book, afresh=True)  # where those ways are loaded only if they are asked for
    assert soup(book / "_build" / "html", "cells").select_one(".output").get_text().strip() == "42"
