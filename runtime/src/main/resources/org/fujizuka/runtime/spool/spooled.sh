#!/usr/bin/env bash
# Read from standard input, with the arguments: ENTRY EARLIER-ENTRY... -- COMMAND...
# Holds the entry's lock until the command ends, and runs it once each earlier entry's lock is free.
{
  set -eu
  exec 8>"$1/lock"
  flock 8
  echo
  exec >>"$1/log" 2>&1
  # pjsub ends the input once it has described the job.
  cat >/dev/null
  [[ -e $1/job ]] || exit 1
  shift
  for (( ; ; )); do
    [[ $1 != -- ]] || exec "${@:2}"
    flock "$1/lock" true 8>&-
    shift
  done
}
