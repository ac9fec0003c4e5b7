#!/usr/bin/env bash
# Stands in for the site command that it is named after: hands the call to the emulator, and waits
# until virtual time reaches the call's end. Its variables have a prefix, to spare the user's.
set +eux
declare -r fujizuka_call="${0%/*}/../calls/$$"
declare fujizuka_name

# The emulator reads a rank's input from the file behind it.
[[ $0 != */rank-bin/* || ! -p /dev/stdin ]] || { command -p cat >"$fujizuka_call.in" && exec <"$fujizuka_call.in"; }
command -p mkfifo "$fujizuka_call.wake" || exit 1
exec 3<>"$fujizuka_call.wake"
{
  printf '%s\0' "${0##*/}" "$PWD" "$#" "$@"
  for fujizuka_name in $(compgen -e); do printf '%s=%s\0' "$fujizuka_name" "${!fujizuka_name}"; done
} >"$fujizuka_call.request"
: >"$fujizuka_call.ready"

declare fujizuka_emulator fujizuka_status fujizuka_message
declare -a fujizuka_command
read -r fujizuka_emulator <"${0%/*}/../emulator"
# The pipe's removal is the answer. Its byte only saves time: a read that times out can swallow it.
while [[ -p $fujizuka_call.wake ]]; do
  read -r -t 2 -N 1 -u 3 _ && break
  # An emulator that was killed outright could not end the job, so its processes end themselves.
  kill -0 "$fujizuka_emulator" 2>/dev/null || kill -KILL 0
done
exec 3>&-
{
  read -r fujizuka_status
  if [[ $fujizuka_status == exec ]]; then
    mapfile -t -d '' fujizuka_command
  else
    IFS= read -r -d '' fujizuka_message
  fi
} <"$fujizuka_call.reply"
[[ $fujizuka_status != exec ]] || exec "${fujizuka_command[@]}"

# What a rank's program has printed.
[[ ! -e $fujizuka_call.out ]] || { command -p cat "$fujizuka_call.out" && : >"$fujizuka_call.out"; }
[[ ! -e $fujizuka_call.err ]] || { command -p cat "$fujizuka_call.err" >&2 && : >"$fujizuka_call.err"; }
printf '%s' "$fujizuka_message" >&2
exit "$fujizuka_status"
