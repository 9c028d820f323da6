# sprl's own recipe for RoBERTa-base: all of V2's pairs and properties, and a second loss at the markers.
model:
  name: FacebookAI/roberta-base
  learning_rate: 5.0e-5
  marker_loss: 1.0
  output_rate: 10.0
data:
  decomp:
    v2: original
    properties: v2
  batch_size: 16
  balance_voices: false
trainer:
  max_epochs: 2
