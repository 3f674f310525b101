#!/bin/bash
#SBATCH --job-name=cnm-grid
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:TERM@120

# One cell of a grid for each task of a job array. The arguments go to `cnm grid run`, whose --list counts the tasks:
#
#   sbatch --array=1-16 --gpus=1 scripts/grid.slurm coco -o grid --backbones resnet18,resnet50 --seeds 2
#
# A task saves a checkpoint before its time is up. The same command continues those that did not finish.
set -euo pipefail

export OMP_NUM_THREADS="${SLURM_CPUS_PER_TASK:-1}"
exec "${CNM:-cnm}" grid run "$@" --job "${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array}"
