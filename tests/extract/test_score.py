import pytest

from benchmarks.extraction import score


def test_extra_words_cost_precision_and_an_unread_page_costs_recall():
    right = "one two three four five"
    assert score([f"{right} six seven", ""], [right, right]) == pytest.approx((0.5, 0.5, 0.5))
