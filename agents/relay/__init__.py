"""One hop of the mix cascade."""
