#!/usr/bin/env bash
# Starts a private one-node Slurm on loopback, runs a split count through scripts/slurm_array.sh, and checks the total.
#
# Run it as root, on a machine with no Slurm of its own running. On Debian it needs:
#   apt-get install --no-install-recommends slurmctld slurmd slurm-client munge
set -euo pipefail

scripts="$(cd "$(dirname "$0")" && pwd)"
for program in munged slurmctld slurmd sbatch "${KLARNER:-klarner}"; do
    command -v "$program" >/dev/null || { echo "$program is not installed" >&2; exit 1; }
done

home="$(mktemp -d)"
chmod 755 "$home"
mkdir "$home/state" "$home/spool"
declare -a daemons=()
stop() {
    ((${#daemons[@]} == 0)) || { kill "${daemons[@]}" && wait "${daemons[@]}"; } || true
    rm -rf "$home"
}
trap stop EXIT

node="$(hostname -s)"
export SLURM_CONF="$home/slurm.conf"
cat >"$SLURM_CONF" <<CONF
ClusterName=klarner
SlurmUser=root
SlurmctldHost=$node(127.0.0.1)
NodeName=$node NodeAddr=127.0.0.1 CPUs=1 RealMemory=1000
PartitionName=only Nodes=ALL Default=YES State=UP

# Listen on loopback alone.
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthType=auth/munge
AuthInfo=socket=$home/munge.sock

StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/controller.pid
SlurmdPidFile=$home/node.pid

# Nothing that needs cgroups, MPI or mail, so that it starts in a container.
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
CONF

await() {
    for _ in {1..120}; do
        "$@" && return
        sleep 0.5
    done
    tail "$home"/*.log >&2
    exit 1
}
node_is_idle() { [ "$(sinfo --noheader --format=%t 2>/dev/null)" = idle ]; }

mungekey --create --keyfile="$home/munge.key"
munged --foreground --key-file="$home/munge.key" --socket="$home/munge.sock" --pid-file="$home/munge.pid" \
    --seed-file="$home/munge.seed" &>"$home/munge.log" &
daemons+=($!)
await test -S "$home/munge.sock"
for daemon in slurmctld slurmd; do
    "$daemon" -D &>"$home/$daemon.log" &
    daemons+=($!)
done
await node_is_idle

WAIT=1 "$scripts/slurm_array.sh" "$home/a run" 4 latin3d --n 13 --mode count --split 10 || { tail "$home/a run"/logs/* >&2; exit 1; }
cat "$home/a run/logs/merge.log"
whole="$("${KLARNER:-klarner}" count latin3d 13)"
grep -q "^latin3d 13: sat, count $whole " "$home/a run/logs/merge.log"
echo "10 parts from 4 Slurm tasks add up to $whole, as one whole run does"
