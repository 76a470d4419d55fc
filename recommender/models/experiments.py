from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models


class Experiment(models.Model):
    """While one runs, it chooses the strategy of every reader who asks for none."""

    name = models.CharField(max_length=200)
    strategy_a = models.CharField("strategy A", max_length=50)
    strategy_b = models.CharField("strategy B", max_length=50)
    follow_days = models.PositiveSmallIntegerField(
        "days to follow each reader",
        default=7,
        validators=[MinValueValidator(1), MaxValueValidator(60)],
        help_text="A reader counts once this many days have passed since their first visit.",
    )
    running = models.BooleanField(default=False, editable=False)
    started_at = models.DateTimeField(null=True, editable=False)
    stopped_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["running"], condition=models.Q(running=True), name="one_experiment_runs"
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def arms(self) -> tuple[str, str]:
        return self.strategy_a, self.strategy_b

    @property
    def is_draft(self) -> bool:
        return not (self.running or self.started_at)


class Subject(models.Model):
    """A reader to whom an experiment has served a page."""

    experiment = models.ForeignKey(Experiment, models.CASCADE, db_index=False)
    # Empty once an idle guest is pruned: dropping those who never came back would bias results.
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True)
    side = models.SmallIntegerField(help_text="0 for strategy A, 1 for B.")
    entered_at = models.DateTimeField()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["experiment", "user"], name="subject_once")]

    def __str__(self) -> str:
        return f"user {self.user_id} in experiment {self.experiment_id}"


class Visit(models.Model):
    """A day on which a subject was served pages. It outlives the pages."""

    subject = models.ForeignKey(Subject, models.CASCADE, db_index=False, related_name="visits")
    day = models.SmallIntegerField(help_text="0 is the day on which they entered.")
    opens = models.IntegerField()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["subject", "day"], name="visit_once")]

    def __str__(self) -> str:
        return f"day {self.day} of subject {self.subject_id}"
