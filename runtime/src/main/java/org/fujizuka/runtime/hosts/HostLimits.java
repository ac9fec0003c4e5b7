package org.fujizuka.runtime.hosts;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Reads from Linux how many more files, processes and bytes this JVM can have. A limit that cannot
 * be read is taken to be absent.
 */
final class HostLimits {
  private static final long NONE = Long.MAX_VALUE / 4;

  private final Path proc;
  private final Path groups;

  HostLimits(Path root) {
    proc = root.resolve("proc");
    groups = root.resolve("sys/fs/cgroup");
  }

  static HostLimits here() {
    return new HostLimits(Path.of("/"));
  }

  long descriptors() {
    String[] open = proc.resolve("self/fd").toFile().list();
    return number(proc.resolve("self/limits"), "Max open files").orElse(NONE)
        - (open == null ? 0 : open.length);
  }

  /** Threads count against these limits too. Each native rank also takes one memory mapping. */
  long processes() {
    long tasks = number(proc.resolve("loadavg"), ".*/").orElse(0);
    return LongStream.concat(
            LongStream.of(
                number(proc.resolve("sys/kernel/pid_max"), "").orElse(NONE) - tasks,
                number(proc.resolve("sys/kernel/threads-max"), "").orElse(NONE) - tasks,
                number(proc.resolve("sys/vm/max_map_count"), "").orElse(NONE)
                    - text(proc.resolve("self/maps")).lines().count(),
                usersProcesses()),
            groupsOf("pids")
                .mapToLong(
                    group ->
                        number(group.resolve("pids.max"), "").orElse(NONE)
                            - number(group.resolve("pids.current"), "").orElse(0)))
        .min()
        .orElseThrow();
  }

  /** The room under {@code ulimit -u}, which does not apply to root. */
  private long usersProcesses() {
    OptionalLong user = number(proc.resolve("self/status"), "Uid:");
    OptionalLong most = number(proc.resolve("self/limits"), "Max processes");
    File[] all = proc.toFile().listFiles((_, name) -> name.matches("\\d+"));
    if (user.orElse(0) == 0 || most.isEmpty() || all == null) {
      return NONE;
    }
    return most.getAsLong()
        - Arrays.stream(all)
            .map(process -> text(process.toPath().resolve("status")))
            .filter(status -> number(status, "Uid:").equals(user))
            .mapToLong(status -> number(status, "Threads:").orElse(0))
            .sum();
  }

  /** The page cache and free swap count as room, since the kernel would use them. */
  long memoryBytes() {
    String info = text(proc.resolve("meminfo"));
    long swap = number(info, "SwapFree:").orElse(0) << 10;
    long host = number(info, "MemAvailable:").orElse(NONE >> 10) << 10;
    return swap + groupsOf("memory").mapToLong(HostLimits::memoryOf).reduce(host, Math::min);
  }

  /** Reads each figure by its name in both versions of control groups; only one of them exists. */
  private static long memoryOf(Path group) {
    long limit =
        Math.min(
            number(group.resolve("memory.max"), "").orElse(NONE),
            number(group.resolve("memory.limit_in_bytes"), "").orElse(NONE));
    if (limit >= NONE) {
      return NONE;
    }
    String stat = text(group.resolve("memory.stat"));
    return limit
        - number(group.resolve("memory.current"), "").orElse(0)
        - number(group.resolve("memory.usage_in_bytes"), "").orElse(0)
        + Stream.of("active_file", "inactive_file")
            .mapToLong(key -> number(stat, "total_" + key).orElse(number(stat, key).orElse(0)))
            .sum();
  }

  /** This process's control group and those above it. */
  private Stream<Path> groupsOf(String controller) {
    return text(proc.resolve("self/cgroup"))
        .lines()
        .map(line -> line.split(":", 3))
        .filter(parts -> parts.length == 3 && (parts[1].isEmpty() || parts[1].equals(controller)))
        .flatMap(
            parts -> {
              Path top = groups.resolve(parts[1]);
              return Stream.iterate(
                      Optional.of(Path.of(top + parts[2])),
                      group -> group.filter(path -> path.startsWith(top)).isPresent(),
                      group -> group.map(Path::getParent))
                  .map(Optional::orElseThrow);
            });
  }

  private static OptionalLong number(Path file, String label) {
    return number(text(file), label);
  }

  /** The number after a label that starts a line. */
  private static OptionalLong number(String text, String label) {
    Matcher line = Pattern.compile("(?m)^" + label + "\\s*(\\d{1,18})\\b").matcher(text);
    return line.find() ? OptionalLong.of(Long.parseLong(line.group(1))) : OptionalLong.empty();
  }

  /** The read is buffered, since a file of {@code /proc/sys} answers only the first read. */
  private static String text(Path file) {
    try (BufferedReader in = Files.newBufferedReader(file, StandardCharsets.ISO_8859_1)) {
      return in.readAllAsString();
    } catch (IOException absent) {
      return "";
    }
  }
}
