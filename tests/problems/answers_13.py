"""Chapter 13's problems, solved from the printed sheet with whole tables and softmaxes."""

import numpy as np
from problems.printed import At, argmin
from scipy.special import log_softmax
from scipy.stats import entropy


def after_q(sheet):
    N, a, b = (int(sheet.read(f"${name} = #$")) for name in "Nab")
    training, held_out = np.bincount([0] * N, minlength=27), [0] * a + list(range(1, b + 1))

    def bits(alpha):
        table = (training + alpha) / np.sum(training + alpha)
        return -np.log2(table[held_out]).mean()

    best = argmin(bits, 0.001, 10)
    return {"formula": At({"N": N, "a": a, "b": b}, best), "bits": bits(best)}


def too_sure(sheet):
    m, g, p = (sheet.read(f"${name} = #$") for name in "mgp")

    def loss(T):
        log_q = log_softmax(np.append(g, np.zeros(int(m))) / T)
        return -p * log_q[0] - (1 - p) * log_q[1]

    best = argmin(loss, 0.2, 20)
    assert best > 1  # the model is too sure
    return {"formula": At({"g": g, "m": m, "p": p}, best), "perplexity": np.exp(loss(best))}


def one_for_two(sheet):
    a, b = sheet.read("$a = #$"), sheet.read("$b = #$")
    forward = argmin(lambda q: sum(entropy([p, 1 - p], [q, 1 - q]) for p in (a, b)), 0, 1)
    reverse = argmin(lambda q: sum(entropy([q, 1 - q], [p, 1 - p]) for p in (a, b)), 0, 1)
    return {"formula": At({"a": a, "b": b}, forward), "reverse": reverse}


def two_token_reply(sheet):
    chances = [sheet.read(words) for words in ("A, with probability #", "# after A", "# after B")]
    logits = np.log([[p, 1 - p] for p in chances]) + 3

    def log_replies(temperature):
        first, *second = log_softmax(logits / temperature, axis=1)
        return (first[:, None] + second).ravel()  # AC, AD, BC, BD

    assert log_replies(1).argmax() == 3 and np.isclose(log_replies(1e-3)[0], 0)
    return {
        "perplexity": np.exp(-log_replies(1)[3] / 2),
        "chance": np.exp(log_replies(sheet.read("$T = #"))[3]),
    }
