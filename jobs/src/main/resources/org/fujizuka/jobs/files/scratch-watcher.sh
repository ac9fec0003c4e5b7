#!/usr/bin/env bash
# Waits for the emulator's death, which ends the standard input. Then it kills the sessions and removes
# the paths that the list $1 still has.
trap '' HUP INT TERM
# Opened now, since another run may remove it as soon as the emulator is gone.
exec 3<"$1"
read -r _

declare -A left=()
declare record item stat
declare -a fields found
declare -i round
while IFS= read -r -d '' record; do
  left[${record:1}]=${record:0:1}
done <&3

# A process may fork while its session is being killed. All are stopped first, or a shell that saw
# its command die would go on to the next.
for ((round = 0; round < 100; round++)); do
  found=()
  for item in /proc/[0-9]*; do
    read -r stat <"$item/stat" || continue
    read -ra fields <<<"${stat##*) }"
    [[ ${fields[0]} == Z || ${left[${fields[3]}]:-} != + ]] || found+=("${item#/proc/}")
  done
  ((${#found[@]})) || break
  kill -STOP "${found[@]}"
  kill -KILL "${found[@]}"
done

for item in "${!left[@]}"; do
  [[ $item == /* && ${left[$item]} == + ]] || continue
  rm -rf -- "$item" || { find "$item" -type d -exec chmod u+rwx {} \; && rm -rf -- "$item"; }
done
rm -f -- "$1"
