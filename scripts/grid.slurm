#!/bin/bash
#SBATCH --job-name=cnm-grid
#SBATCH --mincpus=4
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:TERM@120

# One cell of a grid for each task of a job array. The arguments go to `cnm grid run`, whose --list counts the tasks:
#
#   sbatch --array=1-16 --gpus=1 scripts/grid.slurm coco -o grid --backbones resnet18,resnet50 --seeds 2
#
# A task saves a checkpoint before its time is up. The same command continues those that did not finish.
#
# It asks for four CPUs with --mincpus, which leaves you free to give either --cpus-per-task or --cpus-per-gpu.
set -euo pipefail

# Only --cpus-per-task sets the first of these.
export OMP_NUM_THREADS="${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-$(nproc)}}"

# A task that was given a GPU should fail without it, not hold it for days while the CPU works.
device=cpu
[[ -z ${SLURM_GPUS_ON_NODE:-}${SLURM_JOB_GPUS:-} ]] || device=cuda
[[ " $*" == *" --device"* ]] || set -- "$@" "--device=$device"

exec "${CNM:-cnm}" grid run "$@" --job "${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array}"
