#!/usr/bin/env bash
# Waits for the emulator's death, which ends the standard input. Then it kills the sessions and removes
# the paths that the list $1 still has.
trap '' HUP INT TERM
# Opened now, since another run may remove it as soon as the emulator is gone.
exec 3<"$1"
read -r _

declare -A left=()
declare record item stat
declare -a fields
declare -i round found
while IFS= read -r -d '' record; do
  left[${record:1}]=${record:0:1}
done <&3

# A process may fork while its session is being killed.
for ((round = 0, found = 1; found && round < 100; round++)); do
  found=0
  for item in /proc/[0-9]*; do
    read -r stat <"$item/stat" || continue
    read -ra fields <<<"${stat##*) }"
    if [[ ${fields[0]} != Z && ${left[${fields[3]}]:-} == + ]]; then
      kill -KILL "${item#/proc/}"
      found=1
    fi
  done
done

for item in "${!left[@]}"; do
  [[ $item == /* && ${left[$item]} == + ]] || continue
  rm -rf -- "$item" || { find "$item" -type d -exec chmod u+rwx {} \; && rm -rf -- "$item"; }
done
rm -f -- "$1"
