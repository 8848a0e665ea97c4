#!/usr/bin/env bash
# A worker as a Slurm job, which ends when the queue is empty. For twenty:
#   KILN_SERVER=a:7480,b:7480 KILN_TLS_CA=ca.pem KILN_TOKEN_FILE=worker.token sbatch --array=1-20 docker/slurm-worker.sh
# Give sbatch --gpus=1 for a GPU. Arguments after the script's name go to the worker.
#SBATCH --job-name=kiln-worker
#SBATCH --cpus-per-task=8
#SBATCH --mem=16G
#SBATCH --time=8:00:00
#SBATCH --signal=B:TERM@330
set -euo pipefail
: "${KILN_SERVER:?must name the daemons}"

# Without device cgroups, a job can open every GPU of its node. Kiln tells which is its own by UUID.
device=software
if [[ -n ${SLURM_JOB_GPUS:-} ]]; then
  device=gpu
  if command -v nvidia-smi >/dev/null; then
    CUDA_VISIBLE_DEVICES=$(nvidia-smi --id="$CUDA_VISIBLE_DEVICES" --query-gpu=uuid --format=csv,noheader | paste -sd,)
  fi
fi
[[ " $*" == *" --device"* ]] || set -- --device "$device" "$@"

# With exec, Slurm's warning of the time limit reaches the worker.
exec kiln worker --idle-exit 120 --grace-seconds 300 --cache-dir "${SLURM_TMPDIR:-${TMPDIR:-/tmp}}/kiln-$UID" \
  --threads "${SLURM_CPUS_PER_TASK:-$(nproc)}" "$@"
