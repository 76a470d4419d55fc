"""The pgvector catalog finds what the in-memory one does."""

import numpy as np
import pytest

from accounts.api_users import find_api_user
from catalog.models import Category, Item
from recommender import tallies
from recommender.engine.candidates import SHUFFLE_RANGE, Named, Nearest, Sample, Top
from recommender.engine.memory import MemoryCatalog
from recommender.store.catalog import StoredCatalog, describe
from recommender.store.histories import load_history, load_log
from recommender.store.selection import Selection
from recommender.store.state import load_state
from tests.web.helpers import add_variations


@pytest.fixture
def catalogs(api):
    keys = list(Item.objects.order_by("id").values_list("key", flat=True))
    add_variations(keys * 4, noise=1)
    rng = np.random.default_rng(0)
    for user in "abcdef":
        api.send(user, rng.choice(keys[:60], 25, replace=False).tolist())
    tallies.update_tallies()
    state = load_state(find_api_user("a"))
    memory = MemoryCatalog(describe(Item.objects.values_list("pk", flat=True)), load_log(1000))
    memory.move_to(np.inf, load_history(state).items)
    return StoredCatalog(state.catalog_version, state.user_id, Selection()), memory


def test_exact_lookups_agree(catalogs, settings):
    settings.EXACT_SEARCH = True
    stored, memory = catalogs
    assert stored.category_sizes() == memory.category_sizes()
    every = list(memory.category_sizes())
    exclude = memory.items.ids[::7]
    lookups = [Named(memory.items.ids[:90])]
    for within in (every, every[:1], every[:2], every[2:], []):
        lookups.append(Nearest(memory.items.vectors[3], 20, within))
        for split in (False, True):
            lookups += [Sample(start, 5, within, split) for start in (9, SHUFFLE_RANGE - 9)]
            columns = ("published", "popularity", "trend", "incongruity")
            lookups += [Top(column, 5, within, split) for column in columns]
    for asked in [*([lookup] for lookup in lookups), lookups]:
        ours, theirs = stored.search(asked, exclude), memory.search(asked, exclude)
        assert ours.ids.tolist() == theirs.ids.tolist(), asked
    np.testing.assert_allclose(ours.trend, theirs.trend)
    np.testing.assert_array_equal(ours.popularity, theirs.popularity)
    ours, theirs = (catalog.co_visits(memory.items.ids[:20]) for catalog in catalogs)
    assert len(ours.others) > 100
    np.testing.assert_array_equal(ours.others, theirs.others)
    np.testing.assert_allclose(ours.weights, theirs.weights)


def test_a_narrow_filter_is_searched_exactly(catalogs):
    _, memory = catalogs
    names = dict(Category.objects.filter(name__in=["Art", "Music"]).values_list("pk", "name"))
    state = load_state(find_api_user("a"))
    narrow = StoredCatalog(state.catalog_version, state.user_id, Selection(tuple(names.values())))
    vector, none = memory.items.vectors[0], np.empty(0, np.int64)
    expected = memory.search([Nearest(vector, 30, list(names))], none).ids
    assert narrow.search([Nearest(vector, 30)], none).ids.tolist() == expected.tolist()


@pytest.mark.parametrize("had", [slice(0, None, 3), slice(30), slice(200)])
def test_the_index_finds_nearly_all_of_the_nearest(catalogs, had):
    _, memory = catalogs
    found = []
    for vector in memory.items.vectors[::100]:
        exclude = memory.items.ids[np.argsort(-(memory.items.vectors @ vector))[had]]
        ours, theirs = (catalog.search([Nearest(vector, 50)], exclude) for catalog in catalogs)
        found.append(np.isin(theirs.ids, ours.ids).mean())
    assert np.mean(found) >= 0.95
