"""Every slider of the built site, against matplotlib redrawing the same figure."""

import time
from contextlib import redirect_stdout
from pathlib import Path
from statistics import mean, median

import numpy as np
import pages
from built_book import ROOT, build, chromium, guarded_page
from live import Live

from benchmarks.baseline import redraw
from helpers.figures import Figure, Slider

MOVES = 90


def baseline_ms(figure: Figure, slider: Slider) -> float:
    """The kernel's share of a move under `interact`. The trip to the screen would come on top."""
    times = []
    for value in np.linspace(slider.low, slider.high, 5)[1:4]:
        start = time.perf_counter()
        redraw(figure, figure.state({slider: round(value) if slider.whole else value}))
        times.append(1000 * (time.perf_counter() - start))
    return median(times)


def report() -> None:
    build("site", "--language", "en")
    results = []
    print(f"{'figure':26}{'slider':22}{'move':>9}{'frames/s':>10}{'baseline':>11}{'ratio':>7}")
    with chromium() as browser:
        page = guarded_page(browser, [])
        page.add_init_script(path=Path(__file__).with_name("sweep.js"))
        for name in pages.WITH_FIGURES:
            with redirect_stdout(None):
                figures = pages.run(name).figures
            page.goto((ROOT / "_build" / "html" / pages.address(name)).as_uri())
            for figure in figures:
                live = Live(page, figure)
                for slider in (item for item in figure.controls if isinstance(item, Slider)):
                    live.reset()
                    timing = (
                        live.row(slider.label)
                        .locator("input")
                        .evaluate("(slider, moves) => sweep(slider, moves)", MOVES)
                    )
                    # The clock ticks in tenths of a millisecond, so a median would be too coarse.
                    move, frames = mean(timing["costs"]), timing["framesPerSecond"]
                    baseline = baseline_ms(figure, slider)
                    results.append(
                        (move, frames, baseline / move, baseline / mean(timing["scripts"]))
                    )
                    print(
                        f"{figure.label:26}{slider.label[:21]:22}{move:6.1f} ms{frames:10.0f}"
                        f"{baseline:8.0f} ms{baseline / move:7.0f}",
                        flush=True,
                    )
    moves, frames, ratios, script_ratios = zip(*results, strict=True)
    print(f"Over {len(moves)} sliders:")
    print(f"  a move: median {median(moves):.1f} ms, slowest {max(moves):.1f} ms")
    print(f"  times faster: median {median(ratios):.0f}, least {min(ratios):.0f}")
    print(f"  the script alone: median {median(script_ratios):.0f}, least {min(script_ratios):.0f}")
    print(f"  frames a second: least {min(frames):.0f}")
