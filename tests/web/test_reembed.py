"""Changing the encoder."""

import subprocess
import sys

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from catalog import embed
from catalog.models import Embedding, Item
from recommender import indexing
from recommender.indexing import reembedding, space, tasks
from tests.web.bare import add, edit, item, record
from tests.web.helpers import ids, vectors_of

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


@pytest.fixture(autouse=True)
def small_catalog(monkeypatch):
    Item.objects.exclude(pk__in=Item.objects.order_by("shuffle").values("pk")[:20]).delete()
    add(record("tea", "Tea"))
    monkeypatch.setattr(reembedding, "BATCH", 8)


def save_variant(folder, width):
    """The default encoder with a random last layer, which gives another space."""
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import Dense

    SentenceTransformer(modules=[*embed.encoder(), Dense(384, width)]).save(str(folder))
    return str(folder)


@pytest.fixture(scope="module")
def other(tmp_path_factory):
    return save_variant(tmp_path_factory.mktemp("encoder"), 384)


def models():
    return set(Embedding.objects.values_list("model", flat=True))


def is_in_the_space_of(model, key):
    with embed.using(model):
        return (vectors_of([key]) @ embed.encode([item(key).title]).T).item() > 0.99


def test_the_site_serves_and_takes_edits_until_it_switches(api, other):
    def meanwhile(count):
        assert len(ids(api.feed("a"))) == 10
        if not Item.objects.filter(key="new"):
            first = Item.objects.order_by("id")[0]
            Item.objects.filter(pk=first.pk).update(key="edited")
            edit("edited", title="Coffee", description="", tags=[])
            add(record("new", "Jam"))
        assert models() == {embed.MODEL}

    reembedding.reembed(other, meanwhile)
    assert models() == {other} and space.has_index()
    # This process still has the old setting, as a worker that was not restarted would.
    add(record("later", "Bread"))
    assert all(is_in_the_space_of(other, key) for key in ("tea", "edited", "new", "later"))
    assert not is_in_the_space_of(embed.MODEL, "tea")
    assert len(ids(api.feed("b"))) == 10


def test_a_killed_run_changes_nothing_and_the_next_goes_on(other, settings, capsys):
    def kill(count):
        raise KeyboardInterrupt

    settings.ENCODER = other
    before = vectors_of(["tea"])
    with pytest.raises(KeyboardInterrupt):
        reembedding.reembed(other, kill)
    assert models() == {embed.MODEL} and np.array_equal(vectors_of(["tea"]), before)
    assert reembedding.remaining(other) == 21 - 8
    call_command("reembed")
    assert models() == {other}
    assert "21 items" in capsys.readouterr().out


def test_changing_the_setting_alone_mixes_nothing(settings, caplog):
    settings.ENCODER = "some/other-model"
    indexing.load_encoder()
    add(record("new", "Jam"))
    assert models() == {embed.MODEL} and is_in_the_space_of(embed.MODEL, "new")
    assert "reembed" in caplog.text


def test_a_model_of_another_width_is_refused(settings, tmp_path):
    settings.ENCODER = save_variant(tmp_path, 8)
    with pytest.raises(CommandError, match="vectors of 8 numbers, and semfeed stores 384"):
        call_command("reembed")
    assert models() == {embed.MODEL}


@pytest.mark.usefixtures("shared_data")  # a download of 470 MB belongs with the extra checks
def test_the_multilingual_encoder_joins_languages():
    reembedding.reembed(MULTILINGUAL)
    add(
        record("en", "How to bake a crusty loaf of bread at home"),
        record("de", "Wie man zu Hause ein knuspriges Brot backt"),
        record("ja", "サッカーの決勝戦で劇的なゴールが決まった"),
    )
    english, german, japanese = vectors_of(["en", "de", "ja"])
    assert english @ german > 0.7 > 0.3 > english @ japanese
    assert (item("de").category.name, item("de").language) == ("Food and Drink", "de")
    assert (item("ja").category.name, item("ja").language) == ("Sport and Games", "ja")


def test_a_missing_index_is_built_again():
    space.drop_index()
    assert not space.has_index()
    indexing.embed_waiting()
    assert space.has_index()


def test_the_encoder_needs_no_site():
    code = "from catalog import embed; print(embed.MODEL, embed.item_text('a', None, ['b']))"
    env = {"SEMFEED_ENCODER": "mine"}
    assert subprocess.check_output([sys.executable, "-c", code], env=env) == b"mine a. b\n"


def test_texts_are_ordered_by_the_encoder_in_use(other):
    texts = ["Tea", "Volcanoes", "Tax law"]
    before = tasks.order_texts(texts)
    Embedding.objects.update(model=other)
    assert tasks.order_texts(texts)[1] != pytest.approx(before[1])
