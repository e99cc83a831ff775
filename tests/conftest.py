import gc
import os

from likelihood_book.reading.patches.before_loading import spare_imports

gc.set_threshold(100_000)  # modules, formulas and parsed pages are many long-lived objects
os.environ["HYPOTHESIS_NO_PLUGINS"] = "1"  # they would load trio, which no test uses
spare_imports()

pytest_plugins = ["built_book", "live", "readers", "selection"]
