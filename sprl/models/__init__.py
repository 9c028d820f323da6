"""From words to tokens, packed batches and proto-role predictions."""
