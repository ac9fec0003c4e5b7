# shellcheck shell=bash
# What the trials share: test hosts in network namespaces, on a bridge that leads nowhere else.
# Sourced. The trial starts again inside private network, mount and process namespaces, so all that
# it sets up goes when it ends.
set -euo pipefail
if [[ $$ != 1 ]]; then
  ((EUID == 0)) || { echo "The trial makes namespaces, so run it as root." >&2 && exit 2; }
  root=$(readlink -f "${BASH_SOURCE[0]%/*}/../..")
  # shellcheck source=scripts/toolchain.sh
  source "$root/scripts/toolchain.sh"
  need_jdk
  "$root/fujizuka" --version
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  chmod 755 "$work"
  # Whatever needs the network outside is done first.
  prepare
  export root work
  unshare --net --mount --pid --fork --kill-child --mount-proc bash "$(readlink -f "$0")"
  exit
fi

cd "$work"
mount -t tmpfs none /run
ip link set lo up
ip link add hub type bridge
ip address add 10.77.0.1/24 dev hub
ip link set hub up

# add_host N: the namespace hostN, at 10.77.0.N, behind the link linkN.
add_host() {
  ip netns add "host$1"
  ip link add "link$1" master hub up type veth peer name eth0 netns "host$1"
  ip -n "host$1" address add "10.77.0.$1/24" dev eth0
  ip -n "host$1" link set eth0 up
  ip -n "host$1" link set lo up
}

# check WHAT COMMAND...: ends the trial unless the command succeeds within two minutes.
check() {
  local -r what=$1
  local -ri end=$((SECONDS + 120))
  shift
  until "$@" >check.txt 2>&1; do
    ((SECONDS < end)) || { tail -n 15 check.txt ./*.log && echo "FAILED: $what" && exit 1; }
    sleep 0.5
  done
  echo "ok: $what"
}

# same_digest RESULT SCRIPT: whether a result is what one JVM gets.
same_digest() {
  (mkdir -p alone && cd alone && FUJIZUKA_HEAP=512m "$root/fujizuka" run --json result.json "$2") &&
    grep -q '"completed"' "$1" && [[ $(grep digest "$1") == $(grep digest alone/result.json) ]]
}
