"""The real catalogues, without a build."""

import re

from built_book import likelihood_book


def test_no_message_is_missing_stale_or_faulty():
    done = likelihood_book("translations")
    assert re.fullmatch(r"ja: ([\d,]+) of \1 messages are translated\n", done.stdout), done.stdout
    assert done.returncode == 0
