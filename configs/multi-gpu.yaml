# An overlay: every GPU of the machine, through DDP. The batch stays data.batch_size over all of them together.
# On several nodes, add --trainer.num_nodes N.
trainer:
  accelerator: gpu
  devices: auto
  strategy: ddp
