from recommender.models import editorial  # noqa: F401
from recommender.models.experiments import Experiment
from recommender.models.fits import Profile, SiteState, Tally
from recommender.models.pages import SavedItem, ServedPage

__all__ = ["Experiment", "Profile", "SavedItem", "ServedPage", "SiteState", "Tally"]
