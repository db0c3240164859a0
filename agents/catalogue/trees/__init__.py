"""Personal decision trees, after Fan and Kendall (2005), and the popularity that shapes them."""
