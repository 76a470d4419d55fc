from recommender.models import comparisons, editorial  # noqa: F401
from recommender.models.experiments import Experiment, Subject
from recommender.models.fits import Profile, SiteState, Tally
from recommender.models.pages import SavedItem, ServedPage

__all__ = ["Experiment", "Profile", "SavedItem", "ServedPage", "SiteState", "Subject", "Tally"]
