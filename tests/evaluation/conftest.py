import pytest

from recommender.evaluation import synthetic
from recommender.evaluation.evaluate import evaluate


@pytest.fixture(scope="session")
def news():
    return synthetic.news_log(days=3, stories_a_day=200, readers=250)


@pytest.fixture(scope="session")
def news_report(news):
    return evaluate(news, queries=300)
