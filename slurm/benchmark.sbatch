#!/bin/bash
# Runs all of a job: archives, edits, variants and scores.
#
#   sbatch --account=A --partition=P slurm/benchmark.sbatch JOB.yaml [--site F] [OPTION...]
#
#SBATCH --job-name=cineloom-benchmark
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=16
#SBATCH --mem-per-cpu=2G
#SBATCH --time=04:00:00
#SBATCH --signal=B:USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=slurm-%j.log
#SBATCH --export=ALL

eval "$("${CINELOOM_PROGRAM:-cineloom}" submit --settings=benchmark "$@" || echo exit 2)"

begin_job
run_ranks
end_job
