# snakemake --profile config/slurm compare_runs; docs/cluster.md explains each line.
executor: slurm
jobs: 100
retries: 2
latency-wait: 60
slurm-init-seconds-before-status-checks: 10
seconds-between-status-checks: 10
slurm-pass-command-as-script: true
default-resources:
  mem_mb: 1000
  runtime: 10
  # slurm_account: my_account
  # slurm_partition: my_partition
