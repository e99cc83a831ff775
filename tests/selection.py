"""Which tests a run takes, which of them share a worker, and in what order."""

import gc
import os

import pages
import pytest

HEAVY_FIXTURES = {"browser", "built", "japanese_site"}
FOLDERS_ABOUT_PAGES = {"book", "claims", "build", "editions", "project", "reading", "typesetting"}
BUILDING_MORE = {"test_without_solutions"}  # it goes on from the shared builds to others


def pytest_addoption(parser):
    parser.addoption(
        "--only",
        nargs="+",
        default=[],
        metavar="PAGE",
        help="build and test only the pages whose file names begin so, such as 05",
    )


def pytest_collection_finish():
    gc.freeze()


def pytest_xdist_auto_num_workers(config):
    """One more than the cores, if tests may wait for a browser, a kernel or a frame."""
    return os.cpu_count() + (config.getoption("markexpr") != "not heavy")


def pytest_ignore_collect(collection_path, config):
    if config.getoption("only") and collection_path.parent == pages.ROOT / "tests":
        return collection_path.name not in FOLDERS_ABOUT_PAGES or None
    return None


def page_of(item):
    """The page that a test is about: its parameter `name`, or the page that names its file."""
    given = getattr(item, "callspec", None) and item.callspec.params.get("name")
    if isinstance(given, str) and given in pages.PAGES:
        return given
    named = item.path.stem.removeprefix("test_").replace("_", "-")
    return named if named in pages.PAGES else None


def group_of(item):
    """A page runs once in each worker that needs it, and so does a file's fixture."""
    return page_of(item) or item.path.stem


def reads_the_built_book(item):
    """A file that builds a small book may have a fixture of that name too."""
    return "built" in item.fixturenames and not hasattr(item.module, "built")


def in_order_of_work(items):
    """The shared builds start first, and the other workers take the long tests that need none.

    The short tests come last, so that the workers finish together.
    """
    japanese = [group_of(item) for item in items if "japanese_site" in item.fixturenames]
    built = {group_of(item) for item in items if reads_the_built_book(item)}.union(japanese)
    building = BUILDING_MORE.union([group for group in japanese if group not in pages.PAGES][:1])
    heavy = {group_of(item) for item in items if item.get_closest_marker("heavy")}

    def turn(item):
        group = group_of(item)
        is_page = group in pages.PAGES
        if group in built:
            return 0 if group in building else 2 if is_page else 3
        return 1 if group in heavy or is_page else 4

    places = {group: k for k, group in enumerate(dict.fromkeys(map(group_of, items)))}
    return sorted(items, key=lambda item: (turn(item), places[group_of(item)]))


@pytest.hookimpl(tryfirst=True)  # before -m and xdist read the marks
def pytest_collection_modifyitems(config, items):
    for item in items:
        if HEAVY_FIXTURES & set(item.fixturenames):
            item.add_marker("heavy")
        item.add_marker(pytest.mark.xdist_group(group_of(item)))
    if hasattr(config, "workerinput"):
        items[:] = in_order_of_work(items)
    if only := tuple(config.getoption("only")):
        for start in only:
            if not any(name.startswith(start) for name in pages.PAGES):
                raise pytest.UsageError(f"no page in _toc.yml has a name that begins with {start}")
        items[:] = [item for item in items if (page_of(item) or "").startswith(only)]
