# A W&B sweep, which chooses on validation data:
#   wandb sweep --project sprl configs/sweeps/learning-rate.yaml && wandb agent SWEEP_ID
method: grid
metric:
  name: scores/validation/accuracy
  goal: maximize
parameters:
  model.learning_rate:
    values: [2.0e-5, 5.0e-5, 1.0e-4]
  seed_everything:
    values: [0, 1, 2]
command: [sprl, fit, --config, roberta-base.yaml, "${args}"]
