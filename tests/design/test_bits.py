import numpy as np
import pytest
from scipy.sparse import csr_array

from cruise_planner.design.bits import WORD, Bits, _count_bits


@pytest.mark.parametrize("seed", range(5))
def test_any_run_of_items_is_worth_about_its_sum(seed):
    rng = np.random.default_rng(seed)
    values = rng.pareto(1.5, 3000) * rng.choice([1, 1, 1, -1], 3000)
    grain = np.abs(values).sum() / (20 * WORD)
    bits = Bits.of(values, grain)
    first, last = np.sort(rng.integers(3000, size=(2, 50, 1)), axis=0)
    runs = (np.arange(3000) >= first) & (np.arange(3000) < last)
    assert bits.value(bits.rows(csr_array(runs))) == pytest.approx(runs @ values, abs=2 * grain)
    assert len(bits.worth) <= 22


def test_counting_bits_without_numpy_2():
    words = np.append(
        np.random.default_rng(0).integers(2**64, size=200, dtype=np.uint64), np.uint64(2**64 - 1)
    )
    assert _count_bits(words).tolist() == [word.bit_count() for word in words.tolist()]
