import numpy as np

from betweenarms.data.missing_codes import likely_codes


def test_the_top_of_a_heavy_tail_is_no_code_but_a_heap_or_a_farther_value_is():
    counts = np.r_[np.arange(150) % 9, 14, 19, 25, 41.0]
    assert likely_codes(np.r_[counts, 99], {}) == []
    assert likely_codes(np.r_[counts, [99] * 5], {}) == [99]
    assert likely_codes(np.r_[counts, 999], {}) == [999]
    assert likely_codes(np.r_[np.arange(150) % 41, 99.0], {}) == [99]
    assert likely_codes(np.r_[np.arange(150) % 4, 6, 9, 99.0], {}) == [99]
    assert likely_codes(np.r_[counts, 777], {}) == []
