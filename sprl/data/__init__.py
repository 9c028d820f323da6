"""Sentences, ratings and word lists. Only the DataModules import torch."""
