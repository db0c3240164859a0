"""The default learner: a Bayesian multinomial logit over a persona's latest choices."""

from agents.learning.taste.beliefs import Prior
from agents.learning.taste.explaining import Leaning, Reason
from agents.learning.taste.learner import Taste
from agents.learning.taste.population import FLOOR, fit_prior, similar, suggestions

__all__ = ["FLOOR", "Leaning", "Prior", "Reason", "Taste", "fit_prior", "similar", "suggestions"]
