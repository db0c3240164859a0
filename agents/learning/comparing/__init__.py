"""One product, many shops: which offers are of the same thing, and what each really costs."""
