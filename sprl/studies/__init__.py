"""The papers' experiments: a model and data in, tidy tables out."""
