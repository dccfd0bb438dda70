#!/usr/bin/env bash
# The slow checks of the layers back end, about 15 minutes in all. docs/cube.md says what each one shows.
#
#   scripts/check_cube.sh [FOLDER]      writes its findings to FOLDER (default: results/cube)
set -euo pipefail

cd "$(dirname "$0")/.."
declare -r out="${1:-results/cube}"
mkdir -p "$out"
klarner() { cargo run --quiet --release -- "$@"; }

echo "The plain search at n = 15" >&2
plain="$(cargo run --quiet --release --example plain_cubes -- 15)"
layers="$(klarner count latin3d 15 --backend layers)"
echo "latin3d 15: the plain search counts $plain, and layers counts $layers" | tee "$out/plain-15.txt"
[[ "$plain" == "$layers" ]]

echo "The plain recount of sampled anchors at n = 16, 17 and 18" >&2
recount="$(cargo test --quiet --release --lib sampled_anchors_of_orders_16_to_18 -- --ignored --nocapture)"
{
    echo "n,anchor,pairs,triples,quadruples"
    grep -o 'recounted,.*' <<<"$recount" | cut -d, -f2-
} >"$out/recount.csv"

echo "That the recorded parts of n = 18 hold every anchor" >&2
cargo test --quiet --release --test main parts_of_order_18 -- --ignored | grep ' 1 passed' >&2

echo "The orbits at n = 11, 13 and 17, and that every linear solution is among them" >&2
for n in 11 13 17; do
    klarner list latin3d "$n" --backend layers | scripts/cube_orbits.py >"$out/orbits-$n.csv"
done
