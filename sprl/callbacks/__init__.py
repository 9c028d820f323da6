"""When a study runs during training, on which ranks, and where it is logged."""
