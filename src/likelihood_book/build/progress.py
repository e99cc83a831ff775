"""The bar that a long command shows in a terminal."""

from tqdm import tqdm


def progress_bar(steps: int) -> tqdm:
    layout = "{percentage:3.0f}% {bar} {elapsed}"
    return tqdm(total=steps, bar_format=layout, leave=False, disable=None)
