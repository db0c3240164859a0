"""Demo shops, scripted runs, evaluations and benchmarks."""
