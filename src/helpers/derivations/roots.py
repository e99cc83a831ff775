"""Finds where formulas are zero as one variable moves and the others stand still."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import pairwise

import mpmath
from mpmath import mpf

from helpers.derivations.arithmetic import GUARD, ZERO, Imprecise, NotReal, NoValue, Number, Pole
from helpers.derivations.calculus import derivative, numerator
from helpers.derivations.evaluation import Evaluation
from helpers.derivations.graph import BRANCHES, Node, parts
from helpers.derivations.surfaces import factors, is_never_zero, switches

Curve = Callable[[Number], Number]

# A scan looks at these powers of 2 to either side of each landmark.
_DISTANCES = [-(10**12), -400, -220, -100, -40, -20, -10, -6, -3, -1]
_DISTANCES += [0, 1, 2, 3, 5, 7, 10, 20, 40, 400, 10**12]
_MOST_REFINEMENTS = 80
_MOST_ANCHORS = 12


class Line:
    """The points that differ from `start` only in `variable`.

    `doubtful` is set once a search has had to give up for want of precision.
    """

    def __init__(self, start: Evaluation, variable: Node) -> None:
        self.start, self.variable, self.arithmetic = start, variable, start.arithmetic
        values = variable.graph.ranges[variable]
        self.low, self.high = mpf(values.low), mpf(values.high)
        self.doubtful = False
        self._landmarks: dict[Node, list[Number]] = {}
        self._roots: dict[Node, list[Number]] = {}

    def at(self, place: Number) -> Evaluation:
        return self.start.moved({self.variable: place})

    def landmarks(self, nodes: Iterable[Node]) -> list[Number]:
        """In order, the places inside the range where any of them is zero or changes its form."""
        with mpmath.workprec(self.arithmetic.bits):
            return self.in_order(place for node in nodes for place in self._of(node))

    def turns(self, node: Node) -> list[Number]:
        """The landmarks of the slopes of a formula, and of what its exponentials are taken of."""
        inner = [part.operands[0] for part in parts([node]) if part.op == "exp"]
        return self.landmarks(derivative(item, self.variable) for item in (node, *inner))

    def stretches(self, places: Sequence[Number]) -> list[tuple[mpf, mpf]]:
        return list(pairwise([self.low, *(place.value for place in places), self.high]))

    def in_order(self, places: Iterable[Number]) -> list[Number]:
        kept: list[Number] = []
        for place in sorted(places, key=lambda number: number.value):
            if self.low < place.value < self.high:
                gap = self.arithmetic.subtract(place, kept[-1]) if kept else None
                if gap is None or (gap is not ZERO and gap.size >= gap.error + GUARD):
                    kept.append(place)
                elif place.error < kept[-1].error:
                    kept[-1] = place
        return kept

    def _of(self, node: Node) -> list[Number]:
        if not node.mask & self.variable.mask:
            return []
        if node not in self._landmarks:
            cuts = self.landmarks(switches([node], poles=True))
            found = list(cuts)
            for low, high in self.stretches(cuts):
                try:
                    smooth = self._without_cases(
                        node, self.at(self.arithmetic.rounded(between(low, high))), {}
                    )
                    for factor in factors(smooth):
                        found += self._zeros(factor, low, high)
                except Imprecise:
                    self.doubtful = True
                except (NotReal, Pole):
                    continue
            self._landmarks[node] = found
        return self._landmarks[node]

    def _without_cases(self, node: Node, at: Evaluation, done: dict[Node, Node]) -> Node:
        if not node.mask & self.variable.mask or node.op in ("variable", "integral"):
            return node
        if node not in done:
            if node.op in BRANCHES:
                done[node] = self._without_cases(
                    node.operands[2 + at(node.operands[0]).sign], at, done
                )
            else:
                operands = (self._without_cases(operand, at, done) for operand in node.operands)
                done[node] = node.graph.make(node.op, *operands, detail=node.detail)
        return done[node]

    def _zeros(self, node: Node, low: mpf, high: mpf) -> list[Number]:
        if not node.mask & self.variable.mask or is_never_zero(node):
            return []
        if (coefficients := numerator(node, self.variable)) is None:
            return self._scan(node, low, high)
        if node not in self._roots:
            self._roots[node] = self._of_polynomial(list(map(self.start, coefficients)))
        return [root for root in self._roots[node] if low < root.value < high]

    def _of_polynomial(self, coefficients: list[Number]) -> list[Number]:
        """All its real roots, however close: one at most lies between two of its derivative's."""
        arithmetic = self.arithmetic
        while coefficients and not coefficients[-1].sign:
            coefficients = coefficients[:-1]
        if len(coefficients) < 2:
            return []
        if coefficients[0] is ZERO:
            return [ZERO, *self._of_polynomial(coefficients[1:])]
        if len(coefficients) == 2:
            return [arithmetic.negative(arithmetic.divide(*coefficients))]

        def curve(place: Number) -> Number:
            self.variable.graph.spend(2 * len(coefficients) * arithmetic.cost)
            total = ZERO
            for coefficient in reversed(coefficients):
                total = arithmetic.add(arithmetic.multiply(total, place), coefficient)
            return total

        slopes = [
            arithmetic.multiply(arithmetic.exactly(Fraction(k)), item)
            for k, item in enumerate(coefficients)
        ]
        reach = max(item.size for item in coefficients) - coefficients[-1].size + 3
        ends = [arithmetic.rounded(mpmath.ldexp(side, reach)) for side in (-1, 1)]
        knots = [
            ZERO,
            *ends,
            *(turn for turn in self._of_polynomial(slopes[1:]) if turn is not ZERO),
        ]
        signs = [(knot, curve(knot).sign) for knot in sorted(knots, key=lambda knot: knot.value)]
        return self._crossings(curve, signs)

    def _scan(self, node: Node, low: mpf, high: mpf) -> list[Number]:
        """Changes of sign on a grid, to which the formula's turning points are added."""
        inner = [part.operands[0] for part in parts([node]) if part.op in ("exp", "function")]
        centres = self.landmarks(
            [
                *inner,
                *(
                    derivative(item, self.variable)
                    for item in inner
                    if numerator(item, self.variable)
                ),
            ]
        )
        anchors = {low, high, mpf(0), *(centre.value for centre in centres[:_MOST_ANCHORS])}
        anchors = {
            anchor for anchor in anchors if low <= anchor <= high and mpmath.isfinite(anchor)
        }
        grid = {
            a + mpmath.ldexp(side, k) for a in anchors for k in _DISTANCES for side in (-1.1, 1.1)
        }
        if mpmath.isfinite(high - low):
            grid |= {low + (high - low) * k / 8 for k in range(8)}
        knots = [self.arithmetic.rounded(x) for x in sorted(grid | anchors) if low < x < high]
        places = [(knot, self.at(knot)) for knot in knots]

        def crossings(formula: Node) -> list[Number]:
            signs = [(knot, sign) for knot, at in places if (sign := at.sign(formula)) is not None]
            if not any(sign for _, sign in signs):
                return []
            return self._crossings(lambda place: self.at(place)(formula), signs)

        with suppress(NoValue):
            places += [(turn, self.at(turn)) for turn in crossings(derivative(node, self.variable))]
        places.sort(key=lambda place: place[0].value)
        return crossings(node)

    def _crossings(self, curve: Curve, signs: Sequence[tuple[Number, int]]) -> list[Number]:
        roots = [knot for knot, sign in signs if not sign]
        for (left, first), (right, second) in pairwise(signs):
            if first * second < 0:
                roots.append(self._refined(curve, left.value, right.value, first))
        return roots

    def _refined(self, curve: Curve, left: mpf, right: mpf, left_sign: int) -> Number:
        """Ridders' method, once the ends are of one magnitude."""
        arithmetic = self.arithmetic

        @cache
        def height(place: mpf) -> mpf:
            number = curve(arithmetic.rounded(place))
            return number.value if number.size >= number.error + GUARD else mpf(0)

        for attempt in range(_MOST_REFINEMENTS):
            small, large = sorted((left, right), key=abs)
            if not small:
                tries = [mpmath.ldexp(large, -(2 ** (attempt + 1)))]
            elif abs(large) > 4 * abs(small) and small * large > 0:
                tries = [mpmath.sign(large) * mpmath.sqrt(small * large)]
            else:
                middle = (left + right) / 2
                a, b, c = height(left), height(middle), height(right)
                spread = mpmath.sqrt(abs(b * b - a * c)) or 1
                tries = [middle, middle + (middle - left) * left_sign * b / spread]
            for place in tries:
                if not (value := height(place)):
                    return self._with_error(height, place)
                if left < place < right:
                    left, right = (place, right) if value * left_sign > 0 else (left, place)
        return arithmetic.rounded((left + right) / 2, int(mpmath.mag(right - left)))

    def _with_error(self, height: Callable[[mpf], mpf], root: mpf) -> Number:
        """Its error is how far one must go from it for the formula to be clearly not zero."""
        size = int(mpmath.mag(root)) if root else 0
        for error in range(size - self.arithmetic.bits + 8, size, 16):
            step = mpmath.ldexp(1, error + GUARD)
            if height(root - step) and height(root + step):
                return self.arithmetic.rounded(root, error)
        raise Imprecise


def between(low: mpf, high: mpf, share: float = 0.4371) -> mpf:
    """A place in a stretch, either of whose ends may be infinite."""
    if mpmath.isinf(low):
        return mpf(share) if mpmath.isinf(high) else high - (1 + abs(high)) * (1 - share) / share
    return low + ((1 + abs(low)) / (1 - share) if mpmath.isinf(high) else high - low) * share


def linear_solution(
    at: Evaluation, nodes: Sequence[Node], unknowns: Sequence[Node]
) -> dict[Node, Number]:
    """Where linear formulas are all zero, if anywhere. Unknowns left free keep their values."""
    arithmetic = at.arithmetic
    rows = [[*(at(derivative(node, item)) for item in unknowns), at(node)] for node in nodes]
    at_pivots: dict[int, list[Number]] = {}
    for column in range(len(unknowns)):
        unknowns[0].graph.spend(2 * len(nodes) * len(unknowns) * arithmetic.cost)
        if candidates := [row for row in rows if row[column] is not ZERO]:
            chosen = max(candidates, key=lambda row: row[column].size - row[column].error)
            rows.remove(chosen)
            pivot = [arithmetic.divide(item, chosen[column]) for item in chosen]
            for row in (*rows, *at_pivots.values()):
                row[:] = [
                    arithmetic.subtract(a, arithmetic.multiply(row[column], b))
                    for a, b in zip(row, pivot, strict=True)
                ]
                row[column] = ZERO
            at_pivots[column] = pivot
    return {
        unknowns[k]: arithmetic.subtract(at(unknowns[k]), row[-1]) for k, row in at_pivots.items()
    }
