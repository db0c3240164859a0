"""The society's end of the mix cascade."""
