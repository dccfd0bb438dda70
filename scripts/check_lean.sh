#!/usr/bin/env bash
# Fails if the data of the Lean proofs is not what klarner exports from the certificates, and then checks the proofs.
#
# Usage: scripts/check_lean.sh                change no committed file
#        scripts/check_lean.sh --update       export the data again first
#        scripts/check_lean.sh --every-gcd    also export a cube for each gcd, and check Klarner.every_gcd
#
# It needs lake on the PATH. Set KLARNER to the program if that is not.
set -euo pipefail

mode=$*
case "$mode" in
"" | --update | --every-gcd) ;;
*)
    echo "usage: $0 [--update | --every-gcd]" >&2
    exit 2
    ;;
esac
klarner=${KLARNER:-klarner}
root=$(dirname "$0")/..
for program in "$klarner" lake; do
    command -v "$program" >/dev/null || { echo "$program is not installed; see docs/lean.md" >&2; exit 1; }
done

# Exports a certificate as a module of data. With "compare", the module must hold that already.
export_data() {
    local action=$1 theorem=$2 certificate=$3 data=proofs/Klarner/Data/$4.lean exported
    exported=$("$klarner" lean "$theorem" "$root/$certificate")
    if [ "$action" = write ]; then
        echo "$exported" >"$root/$data"
    elif ! cmp -s - "$root/$data" <<<"$exported"; then
        echo "$data is stale: run $0 --update" >&2
        exit 1
    fi
}

imported_orders() {
    sed -n 's/^import Klarner\.Data\.Cube//p' "$root/proofs/Klarner/$1.lean"
}

action="compare"
[ "$mode" != --update ] || action="write"
least=$(imported_orders Counterexample/Checked)
export_data "$action" slater data/slater.txt Slater
export_data "$action" counterexample data/counterexample.txt "Cube$least"
if [ "$mode" = --every-gcd ]; then
    for n in $(imported_orders EveryGcd); do
        [ "$n" = "$least" ] || export_data write counterexample "results/counterexample/cube-$n.txt.xz" "Cube$n"
    done
fi

# elan reads lean-toolchain from the working directory.
cd "$root/proofs"
lake build
[ "$mode" != --every-gcd ] || lake build Klarner.EveryGcd
