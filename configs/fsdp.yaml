# An overlay: shard the weights, gradients and optimizer over every device, for a model too large to train on one.
trainer:
  devices: auto
  strategy:
    class_path: sprl.models.sharding.FullySharded
