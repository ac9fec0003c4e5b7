package org.fujizuka.bridge.abi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.fujizuka.config.BadInput;
import org.fujizuka.jobs.FileFaults;
import org.fujizuka.jobs.Scratch;

/** The headers and the library that programs are built with, made at their first use. */
public final class Kit {
  /** What a program that was built with the wrappers asks the loader for. */
  public static final String LIBRARY = "libfujizuka-mpi.so";

  /** What the script's processes and the ranks' children preload. It lies beside the other. */
  public static final String NODE_LIBRARY = "libfujizuka-node.so";

  private static final List<String> HEADERS =
      List.of(
          "interpose.h",
          "timetable.h",
          "link.h",
          "site_paths.h",
          "files.h",
          "descriptors.h",
          "memory.h",
          "allocator.list");

  /** Those of both libraries. */
  private static final List<String> COMMON_SOURCES =
      List.of(
          "site_paths.c",
          "site_programs.c",
          "paths.c",
          "attributes.c",
          "directories.c",
          "streams.c",
          "timetable.c",
          "clocks.c",
          "waits.c",
          "timers.c",
          "children.c");

  private static final List<String> NODE_SOURCES = List.of("node.c", "command_memory.c");
  private static final List<String> MPI_SOURCES =
      List.of(
          "link.c",
          "process.c",
          "callbacks.c",
          "wide.c",
          "memory.c",
          "areas.c",
          "heap.c",
          "threads.c",
          "random.c",
          "rank-time.c",
          "identity.c",
          "descriptors.c",
          "file_data.c",
          "file_streams.c",
          "file_mappings.c",
          "file_async.c");

  private Kit() {}

  /**
   * Returns the library, after making {@code include} and {@code lib} in a directory unless that
   * exists.
   */
  public static Path ensure(Path directory, String compiler) {
    Path library = directory.resolve("lib").resolve(LIBRARY);
    if (Files.exists(library)) {
      return library;
    }
    try {
      // Compilers that start side by side each make one, and the first to finish stays.
      Path draft =
          Files.createTempDirectory(
              Files.createDirectories(requireNonNull(directory.getParent())), "kit-");
      try {
        write(Scratch.watch(draft));
        compile(
            draft, compiler, LIBRARY, Stream.concat(Stream.of("entries.c"), MPI_SOURCES.stream()));
        compile(draft, compiler, NODE_LIBRARY, NODE_SOURCES.stream());
        Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("rwxr-xr-x"));
        var _ = draft.toFile().renameTo(directory.toFile());
      } finally {
        Scratch.remove(draft);
      }
      return library;
    } catch (IOException e) {
      throw FileFaults.cannotWrite(directory, e);
    }
  }

  private static void write(Path top) throws IOException {
    Path include = top.resolve("include");
    Path source = Files.createDirectory(top.resolve("source"));
    Files.createDirectories(include.resolve("fj_tool"));
    Files.createDirectory(top.resolve("lib"));
    fill(
        include,
        List.of("mpi.h", "mpi-ext.h", "fj_tool/fapp.h", "fj_tool/fipp.h"),
        CBindings::declarations);
    fill(include, List.of("mpif.h", "mpif-ext.h"), FortranBindings::constants);
    fill(source, List.of("mpi.f90"), FortranBindings::interfaces);
    fill(
        source,
        Stream.of(HEADERS, COMMON_SOURCES, NODE_SOURCES, MPI_SOURCES)
            .flatMap(List::stream)
            .toList(),
        Stream::of);
    Files.write(source.resolve("asks.h"), CBindings.asks().toList());
    Files.write(source.resolve("entries.c"), CBindings.entryPoints().toList());
  }

  /** Copies files, with what the generator makes of each line that starts with {@code @}. */
  private static void fill(
      Path directory, List<String> names, Function<String, Stream<String>> generator)
      throws IOException {
    for (String name : names) {
      Files.write(
          directory.resolve(name),
          Abi.text("library/" + name)
              .lines()
              .flatMap(
                  line ->
                      line.startsWith("@") ? generator.apply(line.substring(1)) : Stream.of(line))
              .toList());
    }
  }

  private static void compile(Path top, String compiler, String library, Stream<String> ownSources)
      throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                compiler,
                "-std=gnu11",
                "-O1",
                "-fno-plt",
                "-fno-semantic-interposition",
                "-Wall",
                "-shared",
                "-fPIC",
                "-pthread",
                "-D_GNU_SOURCE",
                "-U_FORTIFY_SOURCE",
                "-fvisibility=hidden",
                "-fno-delete-null-pointer-checks",
                "-I../include",
                "-Wl,-soname," + library,
                "-Wl,-Bsymbolic-functions,--dynamic-list=allocator.list,--dynamic-list-data",
                "-o",
                "../lib/" + library));
    command.addAll(ownSources.toList());
    command.addAll(COMMON_SOURCES);
    command.add("-ldl");
    Process process;
    try {
      process =
          new ProcessBuilder(command)
              .directory(top.resolve("source").toFile())
              .redirectErrorStream(true)
              .start();
    } catch (IOException missing) {
      throw new BadInput(
          "the libraries that a job loads need "
              + compiler
              + ". Install gcc, or name another C compiler in FUJIZUKA_CC.");
    }
    String said = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new BadInput(
          "the libraries that a job loads did not compile. They need gcc and glibc's headers"
              + " (Debian: gcc, libc6-dev).\n"
              + said.strip());
    }
  }
}
