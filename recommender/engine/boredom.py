"""How the strategies read the HSMM."""

from dataclasses import dataclass

from recommender.engine import hsmm
from recommender.engine.arrays import Bools, Floats
from recommender.engine.habits import Habits

PAPER_CENSOR = 15 * 60.0
ADAPTIVE_CENSOR = 90 * 86400.0
# The population's parameters weigh as much as this many of a reader's gaps.
PRIOR_STRENGTH = 20.0


@dataclass(frozen=True, slots=True)
class Boredom:
    """One value for each category code of a reader's visits."""

    bored: Floats
    dpref: Floats  # per second

    @classmethod
    def of(
        cls, parameters: hsmm.Parameters, habits: Habits, censor: float, soonest: float
    ) -> "Boredom":
        """The forecast for now, or for `soonest` seconds after the last visit if that is later."""
        visits = habits.visits
        now = visits.times[-1] + max(habits.away, soonest)
        forecast = hsmm.forecast(parameters, visits.times, visits.codes, now, censor_after=censor)
        return cls(forecast.bored, forecast.dpref)

    def ncp(self, familiar: Bools) -> float:
        """Equation 3, per hour."""
        return -3600 * float(self.dpref @ familiar)
