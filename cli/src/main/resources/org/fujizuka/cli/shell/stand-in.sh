#!/usr/bin/env bash
# Stands in for the site command that it is named after: hands the call to the emulator, and waits
# until virtual time reaches the call's end.
set +eux
declare -r calls="${0%/*}/../calls"
declare -r call="$calls/$$"
declare name emulator status message

command -p mkfifo "$call.wake" || exit 1
exec 3<>"$call.wake"
{
  printf '%s\0' "${0##*/}" "$PWD" "$#" "$@"
  for name in $(compgen -e); do printf '%s=%s\0' "$name" "${!name}"; done
} >"$call.request"
: >"$call.ready"

read -r emulator <"$calls/../emulator"
until read -r -t 2 -N 1 _ <&3; do
  # An emulator that was killed outright could not end the job, so its processes end themselves.
  kill -0 "$emulator" 2>/dev/null || kill -KILL 0
done
{
  read -r status
  IFS= read -r -d '' message
} <"$call.reply"
printf '%s' "$message" >&2
exit "$status"
