"""The default learner: a Bayesian multinomial logit over a persona's latest choices."""

from agents.learning.taste.beliefs import Prior
from agents.learning.taste.learner import Taste
from agents.learning.taste.population import FLOOR, fit_prior, similar, suggestions
from agents.learning.taste.scoring import Scorer

__all__ = ["FLOOR", "Prior", "Scorer", "Taste", "fit_prior", "similar", "suggestions"]
