#!/usr/bin/env bash
# Starts the ranks of an mpiexec that are plain commands, and tells the emulator how they ended. Each
# has a file of words: its input, its two outputs, the number of its variables, those, and its command.
set +eux
declare -r fujizuka_files=$1
declare -a fujizuka_pids=() fujizuka_statuses=() fujizuka_words
declare -i fujizuka_rank
declare fujizuka_pid
trap 'kill -KILL "${fujizuka_pids[@]}" 2>/dev/null; exit 143' TERM INT HUP

for ((fujizuka_rank = 0; fujizuka_rank < $2; fujizuka_rank++)); do
  mapfile -t -d '' fujizuka_words <"$fujizuka_files.$fujizuka_rank"
  (
    export "${fujizuka_words[@]:4:fujizuka_words[3]}"
    exec "${fujizuka_words[@]:4+fujizuka_words[3]}"
  ) <"${fujizuka_words[0]}" >>"${fujizuka_words[1]}" 2>>"${fujizuka_words[2]}" &
  fujizuka_pids+=("$!")
done
for fujizuka_pid in "${fujizuka_pids[@]}"; do
  wait "$fujizuka_pid" 2>/dev/null
  fujizuka_statuses+=("$?")
done
exec "${0%/*}/ranks-ended" "${fujizuka_statuses[@]}"
