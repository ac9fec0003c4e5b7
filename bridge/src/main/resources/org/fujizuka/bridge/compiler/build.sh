#!/usr/bin/env bash
# Compiles one folder of the toolchain. The wrappers and the emulator call it for a folder that is missing.
#   build.sh lib                      the MPI library and the node library
#   build.sh runtime                  the archive that gives programs Fujitsu's run-time behaviour
#   build.sh modules-VERSION COMPILER the Fortran modules, which suit only the version of gfortran that made them
#   build.sh services-VERSION COMPILER  Fujitsu's service routines for Fortran
#   build.sh cxx COMPILER             the archive of the C++ bindings
# If it fails, it prints a message for the user.
set -euo pipefail

declare -r folder=$1 top=${BASH_SOURCE[0]%/*/*} cc=${FUJIZUKA_CC:-gcc}
declare -r advice="gcc and glibc's headers (Debian: gcc, libc6-dev)."
declare draft output

# Constructors run in the order of linking, so these lists are not sorted.
declare -ra common_sources=(site_paths.c site_programs.c paths.c attributes.c directories.c streams.c clock_table.c clocks.c
  waits.c sleeps.c timers.c children.c counted_time.c profile_file.c stand_in.c energy.c ../compiler/profiler_marks.c)
declare -ra node_sources=(node.c command_memory.c interpreters.c)
declare -ra mpi_sources=(entries.c mailbox.c process.c callbacks.c memory.c areas.c heap.c threads.c random.c rank_time.c
  identity.c descriptors.c file_data.c file_streams.c file_mappings.c file_async.c fortran.c any_kinds.c open_mpi.c acp.c
  watch.c watch_threads.c window_memory.c utofu.c shared_names.c)

fail() {
  echo "$1" >&2
  exit 2
}

# shared_library NAME SOURCE...
shared_library() {
  cd "$top/source" &&
    "$cc" -std=gnu11 -O1 -fno-plt -fno-semantic-interposition -Wall -shared -static-libgcc -fPIC -pthread -D_GNU_SOURCE -U_FORTIFY_SOURCE \
      -fvisibility=hidden -fno-delete-null-pointer-checks -I../include -I../model "-Wl,-soname,$1" \
      -Wl,-Bsymbolic-functions,--dynamic-list=allocator.list,--dynamic-list-data,--version-script=../model/versions.map \
      -o "$draft/$1" "${@:2}" "${common_sources[@]}" \
      "$draft"/*.o -ldl -Wl,--as-needed -lm
}

# The model's times must be the same on every host, so its arithmetic is not fused. The last two flags let gcc inline
# sqrt and floor, so that a script's commands need not load libm.
model() {
  cd "$draft" && "$cc" -std=gnu11 -O2 -fno-plt -fno-semantic-interposition -Wall -fPIC -pthread -D_GNU_SOURCE -U_FORTIFY_SOURCE \
    -fvisibility=hidden -ftls-model=initial-exec -ffp-contract=off -fno-math-errno -fno-trapping-math "-I$top/model" \
    -c "$top"/model/{,*/}*.c
}

# A library that was built with Open MPI asks the loader for these names. OpenMpiLibraries.java says what each file is for.
open_mpi_libraries() {
  local name
  while read -r name; do
    ln -s libfujizuka-mpi.so "$draft/$name" && "$cc" -shared -nostdlib "-Wl,-soname,$name,--no-as-needed" -o "$draft/empty-$name" \
      "$draft/libfujizuka-mpi.so" || return
  done <"$top/compiler/open-mpi-libraries.txt"
}

libraries() {
  model && shared_library libfujizuka-mpi.so "${mpi_sources[@]}" && shared_library libfujizuka-node.so "${node_sources[@]}" &&
    rm "$draft"/*.o && echo 'INPUT(-lfujizuka-mpi)' >"$draft/libtofucom.so" && open_mpi_libraries
}

# This is an archive so that a program takes only what it uses, and needs no file of ours to run.
runtime() {
  cd "$draft" && "$cc" -std=gnu11 -O1 -fPIC -D_GNU_SOURCE -c "$top"/compiler/*.c && ar rcs libfujizuka-runtime.a ./*.o && rm ./*.o &&
    # CMake's FindBLAS looks for these files. The wrappers link the host's libraries in their place.
    echo '/* An empty linker script. */' | tee libfjlapack{,ex}{,sve}.so
}

draft=$(mktemp -d "$top/$folder.XXXXXX" 2>/dev/null) || fail "cannot write $top. Choose a place that can be written."
trap 'rm -rf "$draft"' EXIT
case $folder in
  lib)
    command -v "$cc" >/dev/null ||
      fail "the libraries that a job loads need $cc. Install gcc, or name another C compiler in FUJIZUKA_CC."
    output=$(libraries 2>&1) || fail "the libraries that a job loads did not compile. They need $advice"$'\n'"$output"
    ;;
  runtime) output=$(runtime 2>&1) || fail "the run-time library did not compile. It needs $advice"$'\n'"$output" ;;
  services-*)
    # shellcheck source=SCRIPTDIR/services.sh
    source "$top/compiler/services.sh"
    output=$(services "$2" 2>&1) || fail "the service routines did not compile. They need gfortran 10 or later, and binutils."$'\n'"$output"
    ;;
  modules-*)
    output=$("$BASH" "$top/compiler/build-modules.sh" "$2" "$folder" "$draft" 2>&1) ||
      fail "MPI's modules did not compile. They need gfortran 10 or later."$'\n'"$output"
    ;;
  cxx)
    output=$(cd "$draft" && "$2" -w -fPIC "-I$top/include" -c "$top/source/mpicxx.cc" 2>&1 &&
      ar rcs libfujizuka-cxx.a mpicxx.o 2>&1 && rm mpicxx.o) || fail "MPI's C++ bindings did not compile with $2."$'\n'"$output"
    ;;
esac
chmod a+rx "$draft"
# Processes that start side by side each make a draft, and the first to finish wins.
mv -T "$draft" "$top/$folder" 2>/dev/null || [[ -d $top/$folder ]] || fail "cannot write $top/$folder: something else is in the way."
