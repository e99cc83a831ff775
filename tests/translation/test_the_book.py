"""The real catalogues, without a build."""

from built_book import likelihood_book


def test_no_catalogue_has_a_fault():
    done = likelihood_book("translations")
    assert [line for line in done.stdout.splitlines() if ": fault: " in line] == []
    assert done.returncode == 0
