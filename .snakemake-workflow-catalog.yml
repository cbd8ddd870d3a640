# What https://snakemake.github.io/snakemake-workflow-catalog shows under "Usage".
usage:
  mandatory-flags:
    desc: >-
      Install the chatcompare package in the environment that runs Snakemake. Every job runs in that
      environment. config/README.md describes the config.
  software-stack-deployment:
    conda: false
    apptainer: false
    apptainer+conda: false
  report: true
