# Runs the pipeline on SLURM: ./run paper --profile profiles/slurm. docs/clusters.md says how to adapt it.
# Each rule asks for its own memory and run time, and training for a GPU where the config says `device: cuda`.
# Downloads, installs and compiling stay on the login node.
executor: slurm
jobs: 50
local-cores: 2
latency-wait: 60
rerun-incomplete: true
retries: 2 # each with twice the memory and time

# Single jobs take seconds, so one submission holds many. The SLURM plugin runs them one after another, so a
# second core would stand idle.
cores: 1
groups:
  ingest_own: ingest
  simulate: simulate
  segments: windows
  features: windows
  train: train
  evaluate: train
  embed: embed
  trial: trial
group-components:
  ingest: 20
  simulate: 50
  windows: 50
  train: 10
  embed: 50
  trial: 10

default-resources:
  mem_mb: 1000
  runtime: 5
  # slurm_account: my-account
  # slurm_partition: my-partition
