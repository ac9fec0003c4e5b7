#!/usr/bin/env bash
# The compiler wrappers: "compiler.sh NAME ARGUMENTS..." runs gcc, g++ or gfortran with Fujitsu's flags
# translated, and with the emulator's MPI. It starts no JVM, since a Makefile calls it hundreds of times.
set -euo pipefail

declare -r name=$1 kit=${FUJIZUKA_KIT:?} root=${BASH_SOURCE[0]%/*/*}
declare -r parts=$root/scripts/compiler
shift
declare language compiler package variable show='' output=a.out
declare -i links=1 inputs=0 version=0
declare -a words=() compile=() link=() sources=() folders=()

case $name in
  *frt* | mpif[79]* | mpifort) language=fortran variable=FUJIZUKA_FC package=gfortran ;;
  *FCC* | mpicxx | mpic++) language=c++ variable=FUJIZUKA_CXX package=g++ ;;
  *) language=c variable=FUJIZUKA_CC package=gcc ;;
esac
compiler=${!variable:-$package}

refuse() {
  echo "$name: $1" >&2
  exit 2
}

warn() {
  echo "$name: warning: $1" >&2
}

# shellcheck source=scripts/compiler/flags.sh
source "$parts/flags.sh"
# shellcheck source=scripts/compiler/meaning.sh
source "$parts/meaning.sh"

# Fujitsu's compilers read more flags from variables, and the command line wins over those.
if ((fujitsu)); then
  declare -a preset=()
  if [[ $language == fortran ]]; then
    declare own=FORT90C
    [[ $name != *px ]] || own=FORT90CPX
    read -ra preset <<<"${!own:-}"
  else
    declare common=${name#mpi}_ENV own=${name#mpi}_trad_ENV
    [[ " ${!common:-} $* " != *[\ ,N]clang[\ ,]* ]] || own=${name#mpi}_clang_ENV
    read -ra preset <<<"${!common:-} ${!own:-}"
  fi
  set -- "${preset[@]}" "$@"
fi

while (($#)); do
  if [[ $1 =~ ^-(o|I|D|U|L|J|M[FTQ]|Xlinker|include|isystem|idirafter)$ && $# -gt 1 ]]; then
    words+=("$1" "$2")
    [[ $1 != -o ]] || output=$2
    [[ $1 != -I ]] || folders+=("$2")
    shift
  elif [[ ($1 =~ ^-([KNx]|mllvm)$ || ($1 == -M && $language == fortran && ${2:--} != -* && ! -f $2)) && $# -gt 1 ]]; then
    set -- '' "$1$2" "${@:3}"
  elif [[ $1 =~ ^--(preinclude|error_limit|create_pch|use_pch|pch_dir)$ && $# -gt 1 ]]; then
    [[ $1 != --preinclude ]] || words+=(-include "$2")
    shift
  elif [[ $language != fortran ]] || ! translate_fortran "$1"; then
    translate "$1"
  fi
  shift
done

command -v "$compiler" >/dev/null ||
  refuse "$compiler is needed. Install it (Debian: apt install $package), or name another in $variable."
add_meaning

# make_once DIRECTORY FUNCTION. Wrappers that start side by side each make one, and the first to finish stays.
make_once() {
  [[ ! -d $1 ]] || return 0
  [[ -d $kit ]] || "$root/fujizuka" library
  local draft
  draft=$(mktemp -d "$1.XXXXXX")
  ("$2" "$draft") >&2 || { rm -r "$draft" && exit 2; }
  chmod a+rx "$draft"
  mv -T "$draft" "$1" 2>/dev/null || rm -r "$draft"
}

# A module file suits only the version of gfortran that has made it.
make_modules() {
  "$compiler" -fsyntax-only "-I$kit/include" "-J$1" "$kit/source/mpi.f90" ||
    refuse "the module mpi did not compile. It needs gfortran 10 or later."
}

# An archive, so that a program takes only what it uses, and needs no file of ours to run.
make_runtime() {
  local -r from=$(cd "$parts" && pwd)
  { cd "$1" && "${FUJIZUKA_CC:-gcc}" -std=gnu11 -O1 -fPIC -D_GNU_SOURCE -c "$from"/*.c && ar rcs libfujizuka-runtime.a ./*.o; } ||
    refuse "the run-time library did not compile. It needs gcc and glibc's headers (Debian: gcc, libc6-dev)."
  rm ./*.o
}

if [[ $name == mpi* ]]; then
  [[ -d $kit ]] || "$root/fujizuka" library
  compile+=("-I$kit/include" -DFUJIZUKA=1)
  if [[ $language == fortran ]]; then
    modules=$kit/modules-$("$compiler" -dumpfullversion)
    make_once "$modules" make_modules
    compile+=("-I$modules")
  fi
  # It also stands in for the C library's files and clocks, so it stays even if no MPI function is called.
  link+=("-L$kit/lib" "-Wl,-rpath,$kit/lib" '-Wl,--no-as-needed,--allow-shlib-undefined,--enable-new-dtags' -lfujizuka-mpi)
fi
make_once "$kit/runtime" make_runtime
add_runtime

case $show in
  '') ;;
  *:compile) echo "${compile[*]}" && exit ;;
  *:link) echo "${link[*]}" && exit ;;
  *:*) refuse "$show is not offered. Use -show, -showme:compile or -showme:link." ;;
  *) echo "$compiler ${compile[*]} ${words[*]} ${link[*]}" && exit ;;
esac
((inputs || !version)) || words+=(--version)
((links && inputs)) || link=()
if ((wishes[wide_literals] && !wishes[only_preprocesses])); then
  # shellcheck source=scripts/compiler/literals.sh
  source "$parts/literals.sh"
  compile_with_wide_literals
elif ((${#link[@]})); then
  "$compiler" "${compile[@]}" "${words[@]}" "${link[@]}"
else
  exec "$compiler" "${compile[@]}" "${words[@]}"
fi
if [[ $name == mpi* ]] && ((${#link[@]} && !wishes[shared])); then
  # shellcheck source=scripts/compiler/static-data.sh
  source "$parts/static-data.sh"
  defer_static_data "$output"
fi
