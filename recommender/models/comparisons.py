"""Blinded comparisons of two strategies. Nothing here points to a reader."""

import secrets

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.urls import reverse


def new_token() -> str:
    return secrets.token_urlsafe(18)


class Comparison(models.Model):
    name = models.CharField(max_length=200, help_text="Participants do not see it.")
    strategy_a = models.CharField("strategy A", max_length=50)
    strategy_b = models.CharField("strategy B", max_length=50)
    is_open = models.BooleanField("takes answers", default=True)
    token = models.CharField(max_length=40, unique=True, default=new_token, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name = "blinded comparison"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("compare", args=[self.token])


class Question(models.Model):
    """An invented history, and what each strategy made of it. All three are lists of item ids."""

    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="questions")
    number = models.SmallIntegerField()
    browsing = models.CharField(max_length=20)
    history = ArrayField(models.BigIntegerField())
    list_a = ArrayField(models.BigIntegerField())
    list_b = ArrayField(models.BigIntegerField())

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"question {self.number} of comparison {self.comparison_id}"


class Participant(models.Model):
    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="participants")
    number = models.IntegerField(help_text="In order of arrival, which balances the positions.")
    token = models.CharField(max_length=40, unique=True, default=new_token)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"participant {self.number} of comparison {self.comparison_id}"


class Answer(models.Model):
    participant = models.ForeignKey(
        Participant, models.CASCADE, db_index=False, related_name="answers"
    )
    question = models.ForeignKey(Question, models.CASCADE)
    chose_a = models.BooleanField()
    chose_first = models.BooleanField()

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["participant", "question"], name="answer_once")
        ]

    def __str__(self) -> str:
        return f"answer of participant {self.participant_id} to question {self.question_id}"
