#!/usr/bin/env bash
# Part of compiler.sh: finds the plugin that makes a program count its work. A plugin suits only one build of GCC.
# shellcheck disable=SC2154 # The variables are compiler.sh's.

declare plugin=''

# Sets $plugin to the plugin for $compiler, or else warns and leaves it empty. After its first use it starts no process.
find_plugin() {
  local path=$compiler driver backend
  [[ $path == */* ]] || { hash "$path" && path=${BASH_CMDS[$path]:-$path}; }
  local -r record=$toolchain/plugins/${path//\//%}
  # The record has the date of the compiler proper, so that an upgrade is noticed.
  if [[ -f $record ]] && { read -r plugin && read -r driver && read -r backend; } <"$record" &&
    [[ -f $plugin && $path -ef $driver && ! $record -nt $backend && ! $record -ot $backend ]]; then
    return
  fi
  # In a job, the variable stops the clock, so that the first run takes as long as later ones.
  plugin=$(FUJIZUKA_STOPS_CLOCK=1 "$BASH" "$parts/build-plugin.sh" "$path" "$language" "$record") && return
  warn "this code will not count its work, so its computation will take no time. $plugin"
  plugin=''
}
