"""Semantic proto-role labelling, with attribution and verb-aspect probes."""
