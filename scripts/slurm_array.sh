#!/usr/bin/env bash
# Runs a sweep as a Slurm array, one shard for each task, and merges the shards when the array has ended.
#
#   scripts/slurm_array.sh FOLDER TASKS SWEEP-ARGUMENT...
#   scripts/slurm_array.sh cube19 200 latin3d --n 19 --mode count --split 4096
#
# Every node must see FOLDER, the program and the working directory. The same command resumes.
#
#   KLARNER          the program
#   SBATCH_OPTIONS   goes to sbatch, as in '--time=24:00:00 --mem=8G'
#   MERGE_OPTIONS    the same for the merge [default: SBATCH_OPTIONS]
#   THROTTLE         the most tasks that run at once
#   WAIT=1           return when the merge has run, and with its exit code: 3 if jobs are missing
set -euo pipefail
shopt -s nullglob

fail() {
    echo "error: $1" >&2
    exit "${2:-1}"
}

if (($# < 3)) || [[ ! $2 =~ ^[1-9][0-9]*$ ]]; then
    sed -n '2,/^set /s/^# \{0,1\}//p' "$0" >&2
    exit 2
fi
[[ $1 == /* ]] && folder=$1 || folder=$PWD/$1
declare -ri tasks="$2"
shift 2
klarner="$(command -v "${KLARNER:-klarner}")" || fail "cannot find klarner; set KLARNER"
[[ $klarner == /* ]] || klarner=$PWD/$klarner
[[ $folder != *\\* ]] || fail "Slurm cannot write logs under a name with a backslash: $folder" 2
[[ ${THROTTLE:-1} =~ ^[1-9][0-9]*$ ]] || fail "THROTTLE must be a number of tasks" 2
[[ ${WAIT:-0} == [01] ]] || fail "WAIT must be 0 or 1" 2
# Before version 4.4, bash takes an empty array for an unset one, so each use below allows for that.
read -ra options <<<"${SBATCH_OPTIONS:-}"
read -ra merge_options <<<"${MERGE_OPTIONS-${SBATCH_OPTIONS:-}}"
[[ " ${options[*]-}" != *" -a"* && " ${options[*]-}" != *" --ar"* ]] ||
    echo "note: the array is always 0-$((tasks - 1)); set THROTTLE to limit how many tasks run at once" >&2

# A slip in the arguments shows here, and not in every task's log.
for argument in "$@"; do
    case $argument in
    -o* | --out | --out=* | --shard | --shard=* | --also-done | --also-done=* | --dry-run)
        fail "$argument is for this script to set; leave it out" 2
        ;;
    esac
done
summary="$("$klarner" sweep "$@" --shard 0/1 --out "$folder/merged.csv" --dry-run 2>&1 >/dev/null)" ||
    { status=$? && echo "$summary" >&2 && exit $status; }
echo "$summary" >&2
[[ $summary =~ on\ ([0-9]+)\ CPUs$ ]] && cpus=${BASH_REMATCH[1]} || cpus=1

# Two arrays would fight over the shards, and the first to end would be merged too early.
mkdir -p "$folder/logs"
if [[ -f $folder/logs/jobs ]]; then
    while IFS=';' read -r job cluster; do
        queued="$(squeue --all --noheader --format=%F --name=klarner,klarner-merge ${cluster:+"--clusters=$cluster"})"
        ! grep -qx "$job" <<<"$queued" || fail "job $job is still at work on $folder; wait for it, or scancel it"
    done <"$folder/logs/jobs"
fi
rm -f "$folder/logs/merge.status"

# Every task learns what all shards have finished, so --split and TASKS may change between submissions.
touch "$folder/shard-0.csv"
"$klarner" merge "$folder"/shard-*.csv --out "$folder/merged.csv" >/dev/null 2>"$folder/logs/resume.log" ||
    (($? == 3)) || fail "$(cat "$folder/logs/resume.log")"

# sbatch takes the last of two options, so the script's own follow the user's.
own=(--parsable --open-mode=append --chdir="$PWD")
logs="${folder//%/%%}/logs"

# The arguments travel as arguments, so that no shell reads them again. Slurm would go on in /tmp if it could not
# reach the working directory. `exec` lets SIGTERM reach the driver.
# shellcheck disable=SC2016
start='#!/bin/sh
klarner=$1 folder=$2 tasks=$3
cd "$4" && [ -d "$folder/logs" ] || { echo "this node cannot reach $4 or $folder" >&2; exit 1; }
shift 4'
# shellcheck disable=SC2016
task='exec "$klarner" sweep "$@" --shard "$SLURM_ARRAY_TASK_ID/$tasks" --also-done "$folder/merged.csv" \
    --out "$folder/shard-$SLURM_ARRAY_TASK_ID.csv"'
# shellcheck disable=SC2016
merge='"$klarner" merge "$folder"/shard-*.csv --out "$folder/merged.csv" -- "$@" --shard 0/1
status=$?
echo $status >"$folder/logs/merge.status"
exit $status'

array="$(sbatch --cpus-per-task="$cpus" ${options[@]+"${options[@]}"} "${own[@]}" --job-name=klarner --output="$logs/shard-%a.log" \
    --array="0-$((tasks - 1))${THROTTLE:+%$THROTTLE}" \
    /dev/stdin "$klarner" "$folder" "$tasks" "$PWD" "$@" <<<"$start"$'\n'"$task")"
echo "$array" >"$folder/logs/jobs"
IFS=';' read -r job cluster <<<"$array"
echo "array $job is queued; the totals will be in $folder/logs/merge.log"

# `afterany`, so that a failed task still leads to a merge that names its jobs. An array of one overrides the user's.
[[ ${WAIT:-0} == 0 ]] || own+=(--wait)
submitted=0
sbatch ${merge_options[@]+"${merge_options[@]}"} "${own[@]}" --job-name=klarner-merge --output="$logs/merge.log" --array=0 \
    --dependency="afterany:$job" ${cluster:+"--clusters=$cluster"} \
    /dev/stdin "$klarner" "$folder" "$tasks" "$PWD" "$@" <<<"$start"$'\n'"$merge" >>"$folder/logs/jobs" || submitted=$?
[[ ${WAIT:-0} == 1 ]] || exit "$submitted"

# sbatch reports a job that was cancelled while it was pending as a success.
[[ -f $folder/logs/merge.status ]] || fail "the merge did not run; the same command resumes"
exit "$(cat "$folder/logs/merge.status")"
