#!/usr/bin/env bash
# mpiexec outside a job, for "make check" and CTest: runs its arguments as a job with one rank a node,
# or four if they are many, and then prints the ranks' output in their order.
set -euo pipefail

declare -r launcher=${BASH_SOURCE[0]%/*/*}/fujizuka
declare -i ranks=0 per_node=1 status=0
declare word before='' work group=small

if [[ $* =~ ^(-V|--?version|-h|--?help)?$ ]]; then
  echo "This is Fujizuka's stand-in for mpiexec. Its manual lists the options."
  exit
fi

for word; do
  [[ ! ($before =~ ^--?(n|np|c)$ && $word =~ ^[0-9]{1,6}$) ]] || ranks+=10#$word
  before=$word
done
((ranks > 0)) || ranks=1
((ranks <= 384)) || per_node=4
((ranks <= 1536)) || group=large

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
{
  printf 'mpiexec -stdout-proc %q -stderr-proc %q' "$work/out/rank" "$work/err/rank"
  printf ' %q' "$@"
  echo
} >"$work/mpiexec"
"$launcher" run -L "rscgrp=$group,node=$(((ranks + per_node - 1) / per_node))" --mpi "max-proc-per-node=$per_node" \
  -o "$work/script.out" -e "$work/script.err" "$work/mpiexec" >/dev/null 2>"$work/findings" || status=$?

# show STREAM: its files, by rank.
show() {
  [[ ! -d $work/$1 ]] || find "$work/$1" -type f -print0 | sort -zV | xargs -0r cat
}
show out
show err >&2
while IFS= read -r word; do echo "${word/#"$work/mpiexec"/fujizuka}"; done <"$work/findings" >&2
exit "$status"
