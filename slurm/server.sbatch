#!/bin/bash
# Runs a job with a model server beside its ranks, on the first node's GPUs.
#
#   sbatch --account=A --partition=P slurm/server.sbatch JOB.yaml [--site F] [OPTION...]
#
#SBATCH --job-name=cineloom-server
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=16
#SBATCH --gres=gpu:1
#SBATCH --mem-per-cpu=4G
#SBATCH --time=12:00:00
#SBATCH --signal=B:USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=slurm-%j.log
#SBATCH --export=ALL

eval "$("${CINELOOM_PROGRAM:-cineloom}" submit --settings=server "$@" || echo exit 2)"

begin_job
start_server
run_ranks
end_job
