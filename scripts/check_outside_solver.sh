#!/usr/bin/env bash
# Sweeps small instances on a real outside SAT solver and on dlx-rs. The sweep fails if the two ever disagree.
#
#   scripts/check_outside_solver.sh [COMMAND]      (default: cadical)
set -euo pipefail

declare -r solver="${1:-cadical}" klarner="${KLARNER:-klarner}"
folder="$(mktemp -d)"
trap 'rm -rf "$folder"' EXIT

sweep() {
    "$klarner" sweep "$@" --backend outside,dlx --solver "outside=$solver" --timeout 120 --out "$folder/runs.csv"
}
sweep queens,toroidal,reflecting,slater,shen,latin3d,latin3d-toroidal --n 1..7 >/dev/null
sweep queens,shen --n 4..6 --mode count --split 3

# A run that gave no answer would agree with anything.
if grep -q ',unknown,' "$folder/runs.csv"; then
    grep ',unknown,' "$folder/runs.csv" >&2
    exit 1
fi
echo "$solver agrees with dlx-rs on $(grep -c ',outside,' "$folder/runs.csv") runs"
