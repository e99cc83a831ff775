"""Chapter 14's problems, solved from the printed sheet with whole tables and softmaxes."""

import numpy as np
from problems.printed import At, argmin, slope
from scipy.optimize import brentq, minimize
from scipy.special import log_softmax, logit, rel_entr, softmax


def softmax_loss(logits):
    """The loss if the first class is the true one."""
    return np.logaddexp.reduce(logits) - logits[0]


def implied_reward(sheet):
    s, q, beta = sheet.row("at the start"), sheet.row("after training"), sheet.read(r"\beta = #$")
    assert s[0] + s[2] < 1 and q[0] + q[2] < 1 and q[:2].prod() > q[2:].prod()
    rewards = beta * np.add.reduceat(np.log(q) - np.log(s), [0, 2])
    loss = softmax_loss(rewards)
    assert f"goes to answer ${'ab'[rewards.argmax()]}$" in sheet.solution
    assert ("has lowered it" in sheet.solution) == (loss < softmax_loss([0, 0]))
    return {"difference": rewards[0] - rewards[1], "loss": loss}


def more_captions(sheet):
    ours, few = sheet.read("A has a loss of # when it chooses among #")
    theirs, many = sheet.read("B has a loss of # when it chooses among #")
    assert ours < theirs < np.log(many)  # the report is tempting, and B's lead is positive

    def loss(lead, captions):
        return softmax_loss(np.append(lead, np.zeros(int(captions) - 1)))

    lead = brentq(lambda lead: loss(lead, few) - ours, 0, 20)
    rescored = loss(lead, many)
    assert f"lower loss is model {'A' if rescored < theirs else 'B'}" in sheet.solution
    return {"formula": At({"K": many, "g": lead}, rescored), "rescored": rescored}


def best_baseline(sheet):
    q, a, b = sheet.read("present $q = #$"), sheet.read("$a = #$"), sheet.read("$b = #$")
    slopes = slope(lambda z: log_softmax([z, 0]), logit(q))

    def variance(baseline):
        return np.cov((np.array([a, b]) - baseline) * slopes, aweights=[q, 1 - q], ddof=0)

    best = argmin(variance, -20, 20)
    return {"noise": np.sqrt(variance(0)), "formula": At({"q": q, "a": a, "b": b}, best)}


def flattering_answer(sheet):
    start, reward = sheet.row("starting probability $s$"), sheet.row("reward model's $r$")
    true, beta = sheet.row("true reward"), sheet.read(r"\beta = #")

    def loss(logits):
        policy = softmax([0, *logits])
        return beta * rel_entr(policy, start).sum() - policy @ reward

    best = softmax([0, *minimize(loss, [0, 0], jac="3-point", tol=1e-9).x])
    assert np.isclose(start.sum(), 1) and reward.argmax() == true.argmin() == 2
    return {"preferred": softmax(reward[1:])[1], "flattery": best[2], "value": best @ true}
