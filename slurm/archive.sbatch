#!/bin/bash
# Makes the archives of a job's films, and compiles nothing.
#
#   sbatch --account=A --partition=P slurm/archive.sbatch JOB.yaml [--site F] [OPTION...]
#
#SBATCH --job-name=cineloom-archive
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=16
#SBATCH --mem-per-cpu=2G
#SBATCH --time=12:00:00
#SBATCH --signal=B:USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=slurm-%j.log
#SBATCH --export=ALL

eval "$("${CINELOOM_PROGRAM:-cineloom}" submit --settings=archive "$@" || echo exit 2)"

begin_job
run_ranks
end_job
