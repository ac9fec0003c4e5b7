#!/usr/bin/env bash
# Part of compiler.sh. Linux refuses to start a program whose .bss is larger than the host's memory, though a node
# would back only what is touched. So the program's header asks for the first gibibyte, and the library maps the rest.

# put_word FILE INDEX VALUE
put_word() {
  local bytes=''
  local -i shift
  for ((shift = 0; shift < 64; shift += 8)); do printf -v bytes '%s\\x%02x' "$bytes" $(($3 >> shift & 255)); done
  printf '%b' "$bytes" | dd "of=$1" bs=8 "seek=$2" conv=notrunc status=none
}

# defer_static_data FILE. The segment's true end goes into its physical address, which nothing else reads and strip keeps.
defer_static_data() {
  local -ri magic=0x464c457f executable=2 position_independent=3 writable_load=$((6 << 32 | 1)) thread_local=7 kept=$((1 << 30))
  local -a header
  local -i at cut kind shift=0
  [[ -f $1 ]] || return 0
  read -rd '' -a header < <(od -An -v -td8 -N4096 -- "$1") || true
  ((${#header[@]} == 512 && (header[0] & 0xffffffff) == magic)) || return 0
  kind=$((header[2] & 0xffff))
  ((kind == executable || kind == position_independent)) || return 0
  # A segment has 7 words: type and flags, offset, address, physical address, bytes in the file, bytes in memory, alignment.
  for ((at = header[4] / 8; at < header[4] / 8 + 7 * (header[7] & 0xffff) && at < 505; at += 7)); do
    cut=$((header[at + 5] - header[at + 4] - kept))
    if ((header[at] == writable_load && cut >= kept)); then
      put_word "$1" $((at + 3)) $((header[at + 2] + header[at + 5]))
      put_word "$1" $((at + 5)) $((header[at + 5] - cut))
      ((shift)) || shift=${header[at + 5]}
    elif (((header[at] & 0xffffffff) == thread_local && shift)); then
      # The thread-local data lies in that segment. If its address stayed behind, strip would fill the gap in the file.
      put_word "$1" $((at + 3)) $((header[at + 2] + shift))
    fi
  done
}
