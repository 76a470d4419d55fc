import numpy as np
import pytest

from recommender.engine.incongruity import incongruity, score_items

FIGURE_3 = np.array(
    [
        [1, 21, 13, 30, 33, 89],
        [21, 1, 26, 39, 37, 75],
        [13, 26, 1, 22, 29, 80],
        [30, 39, 22, 1, 15, 91],
        [33, 37, 29, 15, 1, 87],
        [89, 75, 80, 91, 87, 1],
    ]
)
CATS = ["cat", "cats", "catnip", "cattery", "catlike"]


def by_first_letter(words):
    return np.eye(128, dtype=np.float32)[[ord(word[0]) for word in words]]


def test_figure_3():
    assert (FIGURE_3.sum(axis=1) - 1).tolist() == [186, 198, 170, 197, 201, 422]
    assert incongruity(FIGURE_3) == pytest.approx(1 / 6)
    assert incongruity(FIGURE_3[:5, :5]) == 0


def test_surprise_ignores_codes_and_distrusts_few_tags():
    lists = [[*CATS, "wine"], [*CATS, "x7_track=9"], [*CATS[:2], "wine"], CATS]
    paper, surprise = score_items(lists, by_first_letter)
    assert paper == pytest.approx([1 / 6, 1 / 6, 1 / 3, 0])
    assert surprise[0] > surprise[2] > surprise[1] == surprise[3]


def test_each_needed_tag_is_encoded_once():
    asked = []
    lists = [["Cat", "cat ", "dog", "eel"], ["dog", "eel", "fox"], ["gnu", "hen"], []]
    score_items(lists, lambda tags: asked.extend(tags) or by_first_letter(tags))
    assert asked == ["cat", "dog", "eel", "fox"]
    assert score_items([["one"]], None)[0].tolist() == [0]
