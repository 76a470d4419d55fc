"""What the dashboard shows, and the replays that it starts."""

from django.db import models

from recommender.models.fits import Profile


class Dashboard(models.Model):
    """One row: how the latest roll-up left things. Viewing it is the dashboard's permission."""

    rolled_up_at = models.DateTimeField()
    next_roll_up_at = models.DateTimeField()
    servable = models.IntegerField()
    unembeddable = models.IntegerField()
    reached = models.JSONField(help_text="Distinct items served, by strategy and in all ('').")

    class Meta:
        default_permissions = ("view",)
        verbose_name_plural = "dashboard"

    def __str__(self) -> str:
        return "dashboard"


class DailyCount(models.Model):
    """One figure about the pages of a day and a strategy. It names no reader."""

    class Measure(models.TextChoices):
        PAGES = "pages"  # `part` is the bin of their λ
        SHOWN = "shown"  # `part` is the kind of entry
        OPENED = "opened"

    day = models.DateField()
    strategy = models.CharField(max_length=50)
    measure = models.CharField(max_length=10, choices=Measure)
    part = models.CharField(max_length=10)
    count = models.BigIntegerField()

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(
                fields=["day", "strategy", "measure", "part"], name="daily_count_once"
            )
        ]

    def __str__(self) -> str:
        return f"{self.strategy} {self.measure} {self.part} on {self.day}"


class Replay(models.Model):
    """One run of `evaluate` on the site's own log."""

    requested_at = models.DateTimeField(auto_now_add=True)
    pending = models.BooleanField(default=True)
    attempts = models.SmallIntegerField(default=0)
    report = models.TextField(blank=True)
    error = models.TextField(blank=True)

    class Meta:
        default_permissions = ("add",)
        constraints = [
            models.UniqueConstraint(
                fields=["pending"], condition=models.Q(pending=True), name="one_replay_pending"
            )
        ]

    def __str__(self) -> str:
        return f"replay {self.pk}"


class Preview(Profile):
    """Gives previews their place in the admin, and a permission of their own."""

    class Meta:
        proxy = True
        default_permissions = ("view",)
        verbose_name = verbose_name_plural = "feed preview"
