"""The human experiment of the proto-role paper's section 5: its materials, the model's side, and its statistics."""
