"""`python -m benchmarks [NAME ...]` prints the figures in docs/performance.md."""

import importlib
import os
import sys

NAMES = ("sliders", "notebook", "fitting", "building", "authoring", "homework", "marking")

# On a small machine, BLAS threads add more noise than speed. NumPy reads this as it loads.
os.environ["OMP_NUM_THREADS"] = "1"

for name in sys.argv[1:] or NAMES:
    if name not in NAMES:
        sys.exit(f"There is no benchmark {name}. Choose from {', '.join(NAMES)}.")
    print(f"\n== {name} ==", flush=True)
    importlib.import_module(f"benchmarks.{name}").report()
