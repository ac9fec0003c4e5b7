#!/usr/bin/env bash
# Stands in for rm, which LLIO does not let delete a common file.
set +eux
declare -a fujizuka_common=() fujizuka_rest=()
declare fujizuka_word fujizuka_file fujizuka_busy=''
mapfile -t -d '' fujizuka_common <"${0%/*}/../common"

for fujizuka_word; do
  for fujizuka_file in "${fujizuka_common[@]}"; do
    while [[ -d $fujizuka_word && $fujizuka_file == /*/* && ! $fujizuka_word -ef $fujizuka_file ]]; do
      fujizuka_file=${fujizuka_file%/*}
    done
    if [[ ! -L $fujizuka_word && $fujizuka_word -ef $fujizuka_file ]]; then
      echo "rm: cannot remove '$fujizuka_word': it is or holds a common file. Run llio_transfer --purge on it first." >&2
      fujizuka_busy=yes
      continue 2
    fi
  done
  fujizuka_rest+=("$fujizuka_word")
done

[[ -n $fujizuka_busy ]] || exec -a rm "$(command -pv rm)" "$@"
command -p rm -f "${fujizuka_rest[@]}"
exit 1
