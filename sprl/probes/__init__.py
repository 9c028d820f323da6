"""What a model's hidden states say about words."""
