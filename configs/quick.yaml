# DistilRoBERTa on the real data with both analyses, cut down to about five minutes on two cores.
# It sees a fraction of one epoch and analyses small samples: use distilroberta.yaml for results to report.
model:
  name: distilbert/distilroberta-base
  learning_rate: 7.0e-5
data:
  batch_size: 16
  balance_voices: false
trainer:
  max_epochs: 1
  limit_train_batches: 200  # the loss is flat for about 90 steps, until the model finds the markers
contributions:
  pairs: 40
verbs:
  contexts_per_word: 3
