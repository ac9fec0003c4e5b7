# shellcheck shell=bash
# Finds the tools that building, running and testing need, and fetches a missing one from
# conda-forge into .tools. Sourced with $root set to the top of the project.
: "${root:?}"

fail() {
  echo "fujizuka: $1" >&2
  exit 3
}

# fetch PACKAGE WHAT [PACKAGE...]: installs the packages in .tools/NAME, or says what to install by hand.
fetch() {
  local -r package=$1 what=$2
  local conda
  for conda in micromamba mamba conda; do
    if command -v "$conda" >/dev/null; then
      echo "fujizuka: fetching $what" >&2
      "$conda" create -q -y -p "$root/.tools/${package%%=*}" --override-channels -c conda-forge "$package" "${@:3}" >&2 && return
    fi
  done
  fail "$what is needed. Install it, or install micromamba so that it can be fetched."
}

# need COMMAND PACKAGE WHAT: puts the command on the PATH.
need() {
  command -v "$1" >/dev/null && return
  [[ -x $root/.tools/${2%%=*}/bin/$1 ]] || fetch "$2" "$3"
  PATH=$PATH:$root/.tools/${2%%=*}/bin
}

# find_node_library DIR: every job preloads a small C library. A host with no gcc takes one that was
# fetched, or else the library that an archive has in DIR, if that loads here.
find_node_library() {
  local -r name=libfujizuka-node.so
  command -v "${FUJIZUKA_CC:-gcc}" >/dev/null && return
  if [[ -x $root/.tools/gcc/bin/gcc ]]; then
    PATH=$PATH:$root/.tools/gcc/bin
  elif [[ -f $1/$name && -z $(env "LD_LIBRARY_PATH=$1" "LD_PRELOAD=$name" "$BASH" -c : 2>&1) ]]; then
    export FUJIZUKA_NODE_LIBRARY=$1/$name
  fi
}

# A worker runs no script, so it goes on if gcc cannot be had.
want_gcc() {
  [[ -n ${FUJIZUKA_CC:-}${FUJIZUKA_NODE_LIBRARY:-} ]] || ! (need gcc gcc gcc) || need gcc gcc gcc
}

# The tests of the libraries' model link the reference BLAS and LAPACK, OpenBLAS and FFTW from .tools/libblas.
need_numerical_libraries() {
  [[ -e $root/.tools/libblas/lib/libfftw3.so ]] ||
    fetch 'libblas=*=*netlib' "a set of numerical libraries" liblapacke 'libopenblas=*=*pthreads*' 'fftw=*=nompi*'
}

# need_from_apt COMMAND PACKAGE: for the tools of the report's tests, which conda-forge does not have.
need_from_apt() {
  command -v "$1" >/dev/null && return
  local -a as_root=()
  ((EUID == 0)) || as_root=(sudo)
  echo "fujizuka: installing $2 with apt" >&2
  command -v apt-get >/dev/null && "${as_root[@]}" apt-get -qq update &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "$2" >/dev/null && return
  fail "the report's tests need $1 on the PATH. Install it."
}

# Sets $jdk to a JDK 25, whichever version the default java has. An archive's own comes first.
find_jdk() {
  local home line on_path
  on_path=$(command -v javac) && on_path=$(readlink -f "$on_path")
  for home in "$root/jdk" "${JAVA_HOME:-}" "${on_path%/bin/javac}" /usr/lib/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* "$root/.tools/openjdk/lib/jvm"; do
    [[ -x $home/bin/javac && -r $home/release ]] || continue
    while IFS= read -r line; do
      if [[ $line == JAVA_VERSION=\"25[.\"-]* ]]; then
        jdk=$home
        return
      fi
    done <"$home/release"
  done
  return 1
}

need_jdk() {
  find_jdk && return
  fetch openjdk=25 "JDK 25"
  find_jdk || fail "JDK 25 is needed. Set JAVA_HOME to one."
}

# .mvn/jvm.config makes a stalled download start again after a minute, not after half an hour.
maven() {
  need mvn maven Maven
  (cd "$root" && JAVA_HOME=$jdk mvn --batch-mode --no-transfer-progress "$@" </dev/null)
}
