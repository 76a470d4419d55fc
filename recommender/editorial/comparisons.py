"""Taking part in a blinded comparison, and its results."""

import random
from collections import defaultdict

from django.db import transaction

from recommender.editorial.preferences import Preference, preference
from recommender.editorial.questions import RUNS
from recommender.models.comparisons import Answer, Comparison, Participant, Question

MOST_PARTICIPANTS = 10_000


@transaction.atomic
def join(comparison: Comparison) -> Participant | None:
    """None if the comparison is full."""
    Comparison.objects.select_for_update(no_key=True).get(pk=comparison.pk)
    number = comparison.participants.count()
    return comparison.participants.create(number=number) if number < MOST_PARTICIPANTS else None


def questions_for(participant: Participant) -> list[Question]:
    """In an order that the participant cannot work out, so the positions show no pattern."""
    questions = list(participant.comparison.questions.order_by("number"))
    random.Random(f"{participant.token}:{participant.comparison.created_at}").shuffle(questions)
    return questions


def a_is_first(participant: Participant, question: Question) -> bool:
    """Alternates over a participant's questions, and over a question's participants."""
    return (participant.number + question.number) % 2 == 0


def answer(participant: Participant, question: Question, chose_first: bool) -> None:
    """The first answer stands."""
    chose_a = chose_first == a_is_first(participant, question)
    participant.answers.get_or_create(
        question=question, defaults={"chose_a": chose_a, "chose_first": chose_first}
    )


def results(comparison: Comparison) -> dict[str, Preference | None]:
    """For each way of browsing, and for all together."""
    choices: dict[str, dict[int, list[bool]]] = {name: defaultdict(list) for name in (*RUNS, "all")}
    answers = Answer.objects.filter(question__comparison=comparison)
    for who, browsing, chose_a in answers.values_list(
        "participant", "question__browsing", "chose_a"
    ):
        choices[browsing][who].append(chose_a)
        choices["all"][who].append(chose_a)
    return {name: preference(list(each.values())) for name, each in choices.items()}


def share_choosing_first(comparison: Comparison) -> float | None:
    """Far from a half, it says that position swayed participants more than the lists did."""
    answers = Answer.objects.filter(question__comparison=comparison)
    total = answers.count()
    return answers.filter(chose_first=True).count() / total if total else None
