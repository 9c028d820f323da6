# BERT-base with the proto-role paper's settings, plus warm-up.
model:
  name: google-bert/bert-base-uncased
  learning_rate: 5.0e-5
  weight_decay: 0.1
  dropout: 0.1
  warmup: 0.1
data:
  batch_size: 16
trainer:
  max_epochs: 4
