#!/usr/bin/env bash
# The compiler wrappers: "compiler.sh NAME ARGUMENTS..." runs gcc, g++ or gfortran with Fujitsu's flags
# translated, and with the emulator's MPI. It starts no JVM, since a Makefile calls it hundreds of times.
set -euo pipefail

declare -r name=$1 kit=${FUJIZUKA_KIT:?} root=${BASH_SOURCE[0]%/*/*}
shift
declare language compiler package variable show=''
declare -i links=1 inputs=0 version=0
declare -a words=() compile=() link=()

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

# translate_tuning WORD, one of a -K list. The others tune the code for the A64FX, and mean nothing here.
translate_tuning() {
  case $1 in
    fast) words+=(-O3) ;;
    openmp) words+=(-fopenmp) ;;
    noopenmp) words+=(-fno-openmp) ;;
    openmp_simd) words+=(-fopenmp-simd) ;;
    pic | PIC) words+=(-fPIC) ;;
    cmodel=large) [[ $HOSTTYPE != x86_64 ]] || words+=(-mcmodel=medium) ;;
    auto | threadsafe) [[ $language != fortran ]] || words+=(-frecursive) ;;
    noauto) [[ $language != fortran ]] || words+=(-fno-automatic) ;;
  esac
}

# Fails if the word is not one of Fujitsu's for Fortran alone.
translate_fortran() {
  case $1 in
    -Cpp | -Ccpp | -Cfpp) words+=(-cpp) ;;
    -Free) words+=(-ffree-form) ;;
    -Fixed) words+=(-ffixed-form) ;;
    -Fwide) words+=(-ffixed-line-length-255) ;;
    -AT) words+=(-fimplicit-none) ;;
    -Ad | -CcdRR8) words+=(-fdefault-real-8 -fdefault-double-8) ;;
    -CcR4R8) words+=(-freal-4-real-8) ;;
    -CcdII8 | -CcI4I8 | -CcdLL8 | -CcL4L8 | -fdefault-integer-8)
      [[ $name != mpi* ]] || refuse "$1 is not offered: the MPI library takes integers of 4 bytes. Leave it out."
      words+=(-fdefault-integer-8)
      ;;
    -A[qQi]) refuse "$1 is not offered. Declare the kinds in the source." ;;
    -Ncoarray) refuse "coarrays are not offered. Leave -Ncoarray out." ;;
    -M?*)
      [[ ! $1 =~ ^-M(M?D|[MFTQPG])$ ]] || return 1
      [[ -n $show ]] || mkdir -p -- "${1#-M}"
      words+=("-J${1#-M}")
      ;;
    -A[a-zA-Z] | -X[0-9]* | -Xf7 | -Xd7 | -f[iws] | -E[cg]* | -H[aefosux]* | -Q* | -v[0-9]*) ;;
    *) return 1 ;;
  esac
}

translate() {
  local -a list
  local word
  case $1 in
    -K?*)
      IFS=, read -ra list <<<"${1#-K}"
      for word in "${list[@]}"; do translate_tuning "$word"; done
      ;;
    -SSL2* | -lfjlapack*) link+=(-llapack -lblas) ;;
    -SCALAPACK | -lfjscalapack*) refuse "$1 is not offered. Build ScaLAPACK with these wrappers, and link that." ;;
    --linkfortran) link+=(-lgfortran -lm) ;;
    -static) [[ $name != mpi* ]] || refuse "-static is not offered: the MPI library is a shared one. Leave it out." && words+=("$1") ;;
    -xc | -xc++ | -xc*-header | -xf77* | -xf95* | -xassembler* | -xnone) words+=(-x "${1#-x}") ;;
    -flto=thin) words+=(-flto) ;;
    -x?* | -mlcmain=* | -mllvm?* | -fvectorize | -fno-vectorize | -f*slp-vectorize) ;;
    -N?* | -X[gac] | -ffj-* | -Rpass* | -stdlib=* | --linkstl=* | -lmpi | -lmpi_* | -lfj*) ;;
    -mcpu=a64fx* | -mtune=a64fx* | -march=armv8* | -msve-*) ;;
    -V) version=1 ;;
    -show | -showme | --showme | -showme:* | --showme:*) show=$1 ;;
    -c | -S | -E | -M | -MM | -fsyntax-only) links=0 && words+=("$1") ;;
    -[!l]*) words+=("$1") ;;
    *) inputs=1 && words+=("$1") ;;
  esac
}

while (($#)); do
  if [[ $1 =~ ^-(o|I|D|L|M[FTQ]|Xlinker|include)$ && $# -gt 1 ]]; then
    words+=("$1" "$2")
    shift
  elif [[ ($1 =~ ^-([KNx]|mllvm)$ || ($1 == -M && $language == fortran && ${2:--} != -* && ! -f $2)) && $# -gt 1 ]]; then
    set -- '' "$1$2" "${@:3}"
  elif [[ $language != fortran ]] || ! translate_fortran "$1"; then
    translate "$1"
  fi
  shift
done

command -v "$compiler" >/dev/null ||
  refuse "$compiler is needed. Install it (Debian: apt install $package), or name another in $variable."

# Fujitsu's compilers accept all this.
case $language in
  c) compile+=(-fcommon) ;;
  fortran) compile+=(-fallow-argument-mismatch -ffree-line-length-none) ;;
esac

# A module file suits only the version of gfortran that has made it.
make_modules() {
  local draft
  draft=$(mktemp -d "$1.XXXXXX")
  "$compiler" -fsyntax-only "-I$kit/include" "-J$draft" "$kit/source/mpi.f90" >&2 ||
    { rm -r "$draft" && refuse "the module mpi did not compile. It needs gfortran 10 or later."; }
  chmod a+rx "$draft"
  mv -T "$draft" "$1" 2>/dev/null || rm -r "$draft"
}

if [[ $name == mpi* ]]; then
  [[ -d $kit ]] || "$root/fujizuka" library
  compile+=("-I$kit/include" -DFUJIZUKA=1)
  if [[ $language == fortran ]]; then
    modules=$kit/modules-$("$compiler" -dumpfullversion)
    [[ -d $modules ]] || make_modules "$modules"
    compile+=("-I$modules")
  fi
  # It also stands in for the C library's files and clocks, so it stays even if no MPI function is called.
  link+=("-L$kit/lib" "-Wl,-rpath,$kit/lib" '-Wl,--no-as-needed,--allow-shlib-undefined,--enable-new-dtags' -lfujizuka-mpi)
fi
[[ $language != c ]] || link+=(-lm)

case $show in
  '') ;;
  *:compile) echo "${compile[*]}" && exit ;;
  *:link) echo "${link[*]}" && exit ;;
  *:*) refuse "$show is not offered. Use -show, -showme:compile or -showme:link." ;;
  *) echo "$compiler ${compile[*]} ${words[*]} ${link[*]}" && exit ;;
esac
((inputs || !version)) || words+=(--version)
((links && inputs)) || link=()
exec "$compiler" "${compile[@]}" "${words[@]}" "${link[@]}"
