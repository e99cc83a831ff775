"""The sizes at which figures are tried, and what is wrong with how one looks."""

from pathlib import Path

from live import ask

FAULTS = Path(__file__).with_name("layout_faults.js").read_text("utf-8").rstrip(";\n")
SIZES = {"phone": (390, 720), "laptop": (1366, 660), "projector": (1920, 1080)}
# Others may scroll, with a cue.
WHOLE_ON_A_PHONE = {"fig-coin-table", "fig-constant-model", "fig-hidden-noise"}
LABELS = "(roots) => roots.map((root) => root.dataset.label)"


def each_size(page):
    device = page.context.new_cdp_session(page)
    for size, (width, height) in SIZES.items():
        page.set_viewport_size({"width": width, "height": height})
        device.send("Emulation.setTouchEmulationEnabled", {"enabled": size == "phone"})
        yield size


def faults(page, label, size, place):
    fits_a_phone = place == "full screen" and label in WHOLE_ON_A_PHONE
    wanted = {"fitted": place != "in the page", "together": size != "phone" or fits_a_phone}
    wanted |= {"scaled": place == "in a slide", "touch": size == "phone"}
    found = ask(page, label, FAULTS, wanted)
    return [f"{label}, {place}, on a {size}: {fault}" for fault in found]
