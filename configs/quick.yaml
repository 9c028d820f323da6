# DistilRoBERTa on the real data with both analyses, cut down to about five minutes on two cores.
# It sees a fraction of one epoch and analyses small samples: use distilroberta.yaml for results to report.
model:
  name: distilbert/distilroberta-base
  learning_rate: 1.5e-4
data:
  batch_size: 16
trainer:
  max_epochs: 1
  limit_train_batches: 110
contributions:
  pairs: 40
verbs:
  contexts_per_word: 3
