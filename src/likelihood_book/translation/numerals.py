"""A translation keeps every numeral, and adds one only where the English spells it in words."""

import re
import unicodedata
from decimal import Decimal

SCALES = {"hundred": 10**2, "thousand": 10**3, "million": 10**6, "billion": 10**9}
SCALES |= {"trillion": 10**12, "千": 10**3, "万": 10**4, "億": 10**8, "兆": 10**12}
DIGITS = r"\d+(?:,\d{3}(?!\d))*(?:\.\d+)?"
SCALE = "|".join(SCALES)
POWER = r"e[-−+]?\d+|[⁻⁰¹²³⁴-⁹]+"
SIGNS = "%−±<>≤≥"
# A hyphen after a letter or a digit, as in 0-1, is no sign. 3万5000 is one numeral.
NUMERAL = re.compile(
    r"((?<![A-Za-z\d])[-−－])?"
    rf"((?:{DIGITS}[千万億兆]+)+(?:{DIGITS})?|{DIGITS}(?: (?:{SCALE})|{POWER})?)"
)
UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
MONTHS = "January February March April May June July August September October November December"
CARDINALS = {word: k for k, word in enumerate(UNITS.split())}
CARDINALS |= {word: 10 * k for k, word in enumerate(TENS.split(), 2)}
ORDINALS = {"first": "one", "second": "two", "third": "three", "fifth": "five"}
ORDINALS |= {"eighth": "eight", "ninth": "nine", "twelfth": "twelve"}
IMPLIED = {
    "0": "no none nothing nonzero zeroes vanish\\w*",
    "1": """an? each every per once single\\w* another alone unit linear\\w* univariate half halves
        halv\\w+ quarters? thirds? daily weekly yearly \\w+fold other any
        (?:four|fif|six|seven|eigh|nin|ten|twelf|\\w+tie|hundred|thousand)ths?""",
    "2": """twice both pair\\w* couple doubl\\w+ half halves halv\\w+ halfway n?either binary twins?
        squar\\w+ quadratic\\w* bivariate bimodal bigrams?""",
    "3": "thrice tripl\\w+ trebl\\w+ cub(?:e|es|ed|ic) trigrams?",
    "4": "quarters? quadrupl\\w+ quartic",
    "0.5": "half",
    "10": "decades?",
    "12": "dozens?",
}
HALVES = {"half a million": 500_000, "half a minute": 30, "half an hour": 30, "half hour": 30}


def _numerals(text: str) -> set[str]:
    """Without their commas, so that 10,000 is 10000 and 1万. But 0.10 is not 0.1."""
    found = set()
    for sign, numeral in NUMERAL.findall(text):
        numeral = unicodedata.normalize("NFKC", numeral).replace(",", "")
        if re.search(SCALE, numeral):
            total = Decimal(0)
            for digits, scales in re.findall(r"([\d.]+)(\D*)", numeral):
                value = Decimal(digits)
                for scale in re.findall(SCALE, scales):
                    value *= SCALES[scale]
                total += value
            numeral = f"{total.normalize():f}"
        found.add("−" * bool(sign) + numeral)
    return found


def _cardinal(word: str) -> str:
    """Such as "ten" for "tens", "tenth" or "tenfold"."""
    word = word if word in CARDINALS else re.sub(r"(?<=x)es$|s$|fold$", "", word)
    return ORDINALS.get(word) or re.sub(r"th$", "", word.replace("tieth", "ty"))


def _spelt(english: str) -> set[str]:
    """Every number that the words may stand for, as "two hundred" does for 2, 100 and 200."""
    words = re.findall(r"[a-z]+|[^a-z\s-]", english.lower())
    found = {k for k, month in enumerate(MONTHS.split(), 1) if month in english}
    whole = part = 0
    for word in map(_cardinal, words):
        if word in CARDINALS:
            joins = part % (10 if CARDINALS[word] < 10 else 100) == 0
            part = part * joins + CARDINALS[word]
        elif word == "hundred":
            part = (part or 1) * 100
        elif word in SCALES:
            whole, part = whole + (part or 1) * SCALES[word], 0
        else:
            if word != "and":
                whole = part = 0
            continue
        found |= {whole + part, (CARDINALS | SCALES)[word]}
    found |= {number for phrase, number in HALVES.items() if phrase in english.lower()}
    implied = {
        number
        for number, patterns in IMPLIED.items()
        if any(map(re.compile("|".join(patterns.split())).fullmatch, words))
    }
    spelt = {str(number) for number in found} | implied
    return spelt | {f"−{number}" for number in spelt if "minus" in words}


def number_faults(english: str, translated: str) -> list[str]:
    wanted, given = _numerals(english), _numerals(translated)
    added = given - wanted and given - wanted - _spelt(english)
    lost = [f"loses the number {number}" for number in sorted(wanted - given)]
    signs = unicodedata.normalize("NFKC", translated).replace("-", "−")
    if not lost:  # a sign may belong to an {eval}
        lost = [f"loses the sign {sign}" for sign in SIGNS if sign in english and sign not in signs]
    return lost + [f"adds the number {number}" for number in sorted(added)]
