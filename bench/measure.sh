# shellcheck shell=bash
# What the benchmarks share. Sourced.
export LC_ALL=C
launcher=$(readlink -f "${BASH_SOURCE[0]%/*}/../fujizuka")
work=$(mktemp -d)
declare -r launcher work
declare -rix runs=${RUNS:-3}
trap 'rm -rf "$work"' EXIT
# A first call builds, which must not be timed.
"$launcher" --version >/dev/null

# job XxYxZ PATTERN STEPS BYTES: writes the script that emulate runs.
job() {
  local -r shape=$1
  local group=large program=builtin:patterns
  shift
  ((${shape//x/*} > 384)) || group=small
  if [[ -n ${NATIVE:-} ]]; then
    program=./patterns
    "$launcher" mpicc -O2 -o "$work/patterns" "${launcher%/*}/bench/patterns.c"
  fi
  printf '#PJM -L rscgrp=%s,node=%s:torus,elapse=1:00:00\nmpiexec %s %s\n' "$group" "$shape" "$program" "$*" >"$work/job.sh"
}

# timed COMMAND...: prints its wall seconds and peak MiB.
timed() {
  (cd "$work" && /usr/bin/time -f '%e %M' -o time "$@" >terminal 2>&1) || { cat "$work/terminal" >&2 && exit 1; }
  awk '{ print $1, int($2 / 1024) }' "$work/time"
}

# emulate THREADS: with so many, or "auto". Prints the job's wall seconds, peak MiB and events.
emulate() {
  local figures
  local -a options=()
  [[ $1 == auto ]] || options=(--threads "$1")
  [[ -z ${NATIVE:-} ]] || options+=(--ranks all)
  figures=$(timed "$launcher" run --json result.json "${options[@]}" job.sh) || exit
  echo "$figures $(grep '"events"' "$work/result.json" | tr -cd 0-9)"
}

# start_worker LOG COMMAND...: returns when it is up, and adds it to pids. It ends with this script.
start_worker() {
  local input
  # shellcheck disable=SC2034 # The worker lives while this descriptor is open.
  exec {input}> >(exec "${@:2}" --until-input-ends >"$1")
  pids+=($!)
  # Many that start at once on few cores would take each other for dead.
  until grep -qs 'is up' "$1"; do kill -0 "$!" && sleep 0.2 || exit; done
}

# median COLUMN, of standard input
median() {
  cut -d ' ' -f "$1" | sort -g | awk '{ all[NR] = $1 } END { print (all[int((NR + 1) / 2)] + all[int(NR / 2) + 1]) / 2 }'
}

ratio() {
  awk -v over="$1" -v under="$2" 'BEGIN { print over / under }'
}
