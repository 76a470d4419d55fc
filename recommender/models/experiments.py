from django.db import models


class Experiment(models.Model):
    """While one runs, it chooses the strategy of every reader who asks for none."""

    name = models.CharField(max_length=200)
    strategy_a = models.CharField(max_length=50)
    strategy_b = models.CharField(max_length=50)
    running = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["running"], condition=models.Q(running=True), name="one_experiment_runs"
            )
        ]

    def __str__(self) -> str:
        return self.name
