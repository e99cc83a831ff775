"""Which page of the index is bold, on a book whose chapters take one page each."""

import re

import pytest
from built_book import build
from publishing import edit, pdf_text, tiny_book

pytestmark = pytest.mark.heavy
HOMES = {
    "Censoring": 3,
    "Convex function": 2,
    "Gauss–Markov theorem": 1,
    "Hessian": 1,
    "Linear regression": 1,
    "Logistic regression": 2,
    "Outlier": 3,
    "Threshold": 3,
}
GLOSSARY = "".join(f"{term}\n: See {{numref}}`ch-{home}`.\n\n" for term, home in HOMES.items())
PAGES = {
    "one": """(ch-1)=
# Linear regression: a start

The **Hessian** of a **convex function** comes later, as do **censoring** and the
**Gauss–Markov theorem**. So does logistic regression, and a *threshold*.
""",
    "two": """(ch-2)=
# Two

Unlike linear regression, it has no formula. **Outliers.** This is a heading.

```{prf:definition} Convex function
It lies below its chords.
```

```{prf:definition} The logistic regression model
A sigmoid.
```

```{prf:theorem} The sign of the Hessian
It is positive.
```
""",
    "three": """(ch-3)=
# Three

A time is **censored** if we stopped looking. It is no outlier.
We stop at a *threshold*.

```{prf:theorem} Gauss–Markov
It is best.
```

{.site-only}
## On the site

An **outlier** is far away.
""",
    "words": f"(glossary)=\n# Glossary\n\n{GLOSSARY}",
}


def test_bold_is_where_a_term_is_defined(tmp_path):
    book = tiny_book(tmp_path, **PAGES)
    edit(book / "chapters" / "index.md", "Front\n", "Front\n\nAn **outlier**, in passing.\n")
    build("pdf", cwd=book)
    printed = pdf_text(book / "_build" / "pdf" / "book.pdf")
    assert "far away" not in printed
    assert "Convex function, 1, 2 " in printed
    assert "Outlier, 2, 3, 4 " in printed
    latex = (book / "_build" / "latex" / "book.tex").read_text("utf-8")
    assert dict(re.findall(r"\\indexentry (.+?),.*\\textbf\{\\pageref\{chapters/(\w+)", latex)) == {
        "Censoring": "three",
        "Convex function": "two",
        "Gauss–Markov theorem": "three",
        "Hessian": "one",
        "Linear regression": "one",
        "Logistic regression": "two",
        "Outlier": "words",
        "Threshold": "three",
    }
