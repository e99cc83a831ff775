import gc
import os
import sys

gc.set_threshold(100_000)  # modules, formulas and parsed pages are many long-lived objects
os.environ["HYPOTHESIS_NO_PLUGINS"] = "1"  # they would load trio, which no test uses
# As in a build: jsonschema would spend a second of each worker on grammars that nothing uses.
sys.modules.setdefault("rfc3987_syntax", None)

pytest_plugins = ["built_book", "live", "readers", "selection"]
