package org.fujizuka.cli.shell;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A live process of this host, as Linux's {@code /proc} shows it. */
record HostProcess(long pid, long parent, long session) {
  private static final Path PROC = Path.of("/proc");

  /** Among those after the session. */
  private static final int START_FIELD = 15;

  static List<HostProcess> all() {
    return numbered(PROC).flatMap(name -> read(Long.parseLong(name)).stream()).toList();
  }

  static Optional<HostProcess> read(long pid) {
    return fields(PROC.resolve(pid + "/stat"))
        .filter(fields -> !fields[0].equals("Z"))
        .map(fields -> new HostProcess(pid, Long.parseLong(fields[1]), Long.parseLong(fields[3])));
  }

  /**
   * Text that changes whenever the process runs, or nothing if one of its threads is running now.
   */
  Optional<String> restingState() {
    Path tasks = PROC.resolve(pid + "/task");
    boolean running =
        numbered(tasks)
            .flatMap(task -> fields(tasks.resolve(task + "/stat")).stream())
            .anyMatch(fields -> fields[0].matches("[RD]"));
    return running
        ? Optional.empty()
        : text(PROC.resolve(pid + "/status"))
            .map(
                status ->
                    pid + status.substring(Math.max(0, status.indexOf("voluntary_ctxt_switches"))));
  }

  private static Stream<String> numbered(Path directory) {
    String[] names = directory.toFile().list((_, name) -> Character.isDigit(name.charAt(0)));
    return names == null ? Stream.empty() : Arrays.stream(names);
  }

  /** What follows the command's name, which may itself hold blanks and brackets. */
  private static Optional<String[]> fields(Path stat) {
    return text(stat)
        .filter(line -> line.contains(") "))
        .map(line -> line.substring(line.lastIndexOf(") ") + 2).split(" ", 5));
  }

  private static Optional<String> text(Path file) {
    try {
      return Optional.of(Files.readString(file, StandardCharsets.ISO_8859_1));
    } catch (IOException ended) {
      return Optional.empty();
    }
  }

  /** Its working directory on the host, with no link in the path. */
  static Optional<Path> directoryOf(long pid) {
    try {
      return Optional.of(Files.readSymbolicLink(PROC.resolve(pid + "/cwd")));
    } catch (IOException ended) {
      return Optional.empty();
    }
  }

  /** In octal. */
  static Optional<String> umaskOf(long pid) {
    return text(PROC.resolve(pid + "/status"))
        .flatMap(status -> status.lines().filter(line -> line.startsWith("Umask:")).findFirst())
        .map(line -> line.replaceAll("\\D", ""));
  }

  /** When a live process began, in the kernel's ticks. */
  static Optional<String> startOf(long pid) {
    return fields(PROC.resolve(pid + "/stat"))
        .filter(fields -> !fields[0].equals("Z"))
        .map(fields -> fields[4].split(" ", -1)[START_FIELD]);
  }
}
