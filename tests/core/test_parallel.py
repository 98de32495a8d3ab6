import os

import pytest

from kmgen.core.parallel import map_on_all_cores

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork"),
    pytest.mark.filterwarnings("ignore:This process .* is multi-threaded"),
]


@pytest.fixture(autouse=True)
def three_cores(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 3)
    monkeypatch.setattr("threading.active_count", lambda: 1)


@pytest.mark.parametrize(("count", "processes"), [(0, 0), (39, 1), (41, 2), (500, 3)])
def test_results_keep_their_order_and_few_items_start_no_process(count, processes):
    results = map_on_all_cores(lambda item: (item * 2, os.getpid()), range(count))
    assert [value for value, _ in results] == list(range(0, count * 2, 2))
    assert len({process for _, process in results}) == processes


def test_the_share_of_a_child_that_dies_is_still_done():
    parent = os.getpid()
    results = map_on_all_cores(lambda n: n if os.getpid() == parent else os._exit(1), range(100))
    assert results == list(range(100))


@pytest.mark.parametrize("bad", [0, 1])
def test_an_error_reaches_the_caller(bad):
    with pytest.raises(ZeroDivisionError):
        map_on_all_cores(lambda item: 1 / (item - bad), range(100))


def test_progress_ends_at_the_total():
    reports = []
    map_on_all_cores(str, range(100), lambda *report: reports.append(report))
    assert reports == sorted(reports)
    assert reports[-1] == (100, 100)
