"""Kappa, agreement and quantiles, and their intervals, against resampling the raw items."""

import random
from collections import Counter

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from chatcompare.compare.figures import Statistic
from chatcompare.report.statistics import PairTables

PAIRS = 30


def resampled_interval(of_pairs, compute, rng):
    samples = (
        [item for pair in rng.choices(of_pairs, k=PAIRS) for item in pair] for _ in range(400)
    )
    return np.percentile(list(map(compute, samples)), [2.5, 97.5])


def assert_close(estimate, expected):
    assert estimate.interval == pytest.approx(expected, abs=0.2 * (expected[1] - expected[0]))


def plain_kappa(items):
    left, right = (Counter(side) for side in zip(*items, strict=True))
    chance = sum(times * right[label] for label, times in left.items()) / len(items) ** 2
    return (sum(a == b for a, b in items) / len(items) - chance) / (1 - chance)


@pytest.mark.parametrize("labels", [3, 200])
def test_kappa_and_agreement(labels):
    rng = random.Random(labels)
    names = ["", *map(str, range(labels))]

    def item(noise):
        label = rng.choice(names[: rng.randint(1, labels)])
        return label, rng.choice(names) if rng.random() < noise else label

    of_pairs = [[item(n / 50) for _ in range(20)] for n in range(PAIRS)]
    tables = PairTables()
    for items in of_pairs:
        tables.add({"code": Counter(map("\t".join, items))}, {})
    items = [item for pair in of_pairs for item in pair]

    kappa = tables.estimate(Statistic("kappa", "k", "", "code"), range(PAIRS))
    assert kappa.value == pytest.approx(cohen_kappa_score(*zip(*items, strict=True)))
    assert_close(kappa, resampled_interval(of_pairs, plain_kappa, rng))
    labelled = [left == right for left, right in of_pairs[7] if left or right]
    agreement = tables.estimate(Statistic("agreement", "a", "", "code"), [7])
    assert (agreement.value, agreement.interval) == (np.mean(labelled), None)


@pytest.mark.parametrize(("percent", "widest"), [(50, 40), (95, 40), (50, 5000), (95, 5000)])
def test_quantiles(percent, widest):
    rng = random.Random(widest)
    of_pairs = [[rng.randint(0, widest * n // PAIRS) for _ in range(50)] for n in range(PAIRS)]
    tables = PairTables()
    for values in map(Counter, of_pairs):
        tables.add({}, {"start": [list(values), list(values.values())]})

    def quantile(values):
        return np.percentile(values, percent, method="inverted_cdf")

    estimate = tables.estimate(Statistic("quantile", "q", "", "start", percent), range(PAIRS))
    assert estimate.value == quantile(np.concatenate(of_pairs))
    assert_close(estimate, resampled_interval(of_pairs, quantile, rng))


def test_one_label_or_none_has_no_kappa():
    tables = PairTables()
    tables.add({"code": {"n\tn": 7}}, {})
    tables.add({"code": {"n\tn": 2}}, {})
    for source in ("code", "absent"):
        estimate = tables.estimate(Statistic("kappa", "k", "", source), [0, 1])
        assert (estimate.value, estimate.interval) == (None, None)
