"""`fuzzyrules init`: proposing a config from a look at the data."""
