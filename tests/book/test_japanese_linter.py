"""The prose linter finds faults in a catalogue, names their messages, and passes good Japanese."""

import re
import subprocess
import sys

import pytest
from built_book import ROOT

pytestmark = pytest.mark.heavy
SENTENCE = "This is a whole sentence of running prose, and its number is {} in all."
GOOD = {
    SENTENCE.format(0): "重み$w_0$$w_1$は、{numref}`fig-a`のように**発散**することがあります。",
    "The chain rule": "連鎖律である",
    SENTENCE.format(1): f"式${'x + ' * 40}x$の[意味](https://example.org/(a))は何でしょうか。",
}
BAD = {
    "no-mix-dearu-desumasu": "これは凸関数である。",
    "ja-no-mixed-period": "これは凸関数です",
    "ja-no-redundant-expression": "重みを計算することができます。",
    "no-dropping-the-ra": "谷の底が見れます。",
    "no-unmatched-pair": "これは（凸関数です。",
    "sentence-length": "山と谷と川と海と空と" * 11 + "道があります。",
}


def test_each_fault_is_reported_with_its_message_every_time(tmp_path):
    messages = GOOD | {f"For {rule}: {SENTENCE}": text for rule, text in BAD.items()}
    file = tmp_path / "page.po"
    file.write_text("".join(f'msgid "{a}"\nmsgstr "{b}"\n\n' for a, b in messages.items()), "utf-8")
    for _ in range(2):
        command = [sys.executable, ROOT / "scripts" / "lint_japanese", file]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 1
        found = re.findall(r'page.po:\d+: "For ([\w-]+).*\n +([\w-]+):', done.stdout)
        assert found == [(rule, rule) for rule in BAD]
