"""Where a line of Japanese may not break."""

from publishing import poppler

# From JIS X 4051.
NEVER_FIRST, NEVER_LAST = "、。）」』：・？ーぁぃぅぇぉっゃゅょァィゥェォッャュョ々", "（「『"


def lines(pdf):
    return poppler("pdftotext", "-layout", pdf, "-").replace(" ", "").split()


def badly_broken(shown):
    return [line for line in shown if line[0] in NEVER_FIRST or line[-1] in NEVER_LAST]
