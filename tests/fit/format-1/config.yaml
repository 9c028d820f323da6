seed_everything: 0
trainer:
  accelerator: auto
  strategy: auto
  devices: 1
  num_nodes: 1
  precision: null
  logger: false
  callbacks: null
  fast_dev_run: false
  max_epochs: 2
  min_epochs: null
  max_steps: -1
  min_steps: null
  max_time: null
  limit_train_batches: null
  limit_val_batches: null
  limit_test_batches: null
  limit_predict_batches: null
  overfit_batches: 0.0
  val_check_interval: null
  check_val_every_n_epoch: 2
  num_sanity_val_steps: 0
  log_every_n_steps: 10
  enable_checkpointing: false
  enable_progress_bar: null
  enable_model_summary: false
  accumulate_grad_batches: 1
  gradient_clip_val: 1.0
  gradient_clip_algorithm: null
  deterministic: null
  benchmark: null
  inference_mode: false
  use_distributed_sampler: false
  profiler: null
  detect_anomaly: false
  barebones: false
  plugins: null
  sync_batchnorm: false
  reload_dataloaders_every_n_epochs: 0
  default_root_dir: null
  enable_autolog_hparams: true
  model_registry: null
model:
  name: tiny-bert
  classes: 2
  dropout: 0.1
  learning_rate: 0.01
  weight_decay: 0.1
  warmup: 0.1
data:
  decomp:
    v2: wheel
    v1: null
    treebank: null
    folder: null
    bulkfiltered: false
    properties: shared
    v1_split: sentence
    passives: true
  table: null
  table_properties: null
  batch_size: 4
  balance_voices: true
contributions:
  when: end
  pairs: 4
  divergences: false
  claims: false
  verbnet: null
layers:
  when: never
  pairs: 64
faithfulness:
  when: never
scales:
  when: never
  draws: 1000
  standardize: false
imperfective:
  when: never
  standardize: false
verbs:
  corpus: ewt
  words: null
  contexts_per_word: 20
  min_contexts: 1
  durations: true
  pairs: null
  pairs_per_verb: 5
  pairs_per_class: 100
  seed: 0
checkpoints:
  minutes: 15
wandb:
  project: sprl
  entity: null
  group: null
  sentences: false
