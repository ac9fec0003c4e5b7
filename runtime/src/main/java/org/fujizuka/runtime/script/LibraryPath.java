package org.fujizuka.runtime.script;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.fujizuka.config.input.ByteText;
import org.fujizuka.runtime.shell.Call;

/** A script's {@code LD_LIBRARY_PATH}, as {@code sort_libp} sees it. */
final class LibraryPath {
  private static final String SPACK = "/vol0004/apps/oss(/.*)?";
  private static final String CACHED = "/(vol000[2-6]|home)(/.*)?";

  private final Path directory;
  private final Path jobDirectory;
  private final List<String> entries = new ArrayList<>();

  LibraryPath(Call call, ScriptContext context) {
    directory = call.directory();
    jobDirectory = context.run().storage().host().job().orElseThrow();
    // The call has the host's path after each of the site's.
    String twin = "";
    for (String entry : call.environment().getOrDefault("LD_LIBRARY_PATH", "").split(":", -1)) {
      if (!entry.isEmpty() && !entry.equals(twin)) {
        entries.add(entry);
        twin = context.paths().toHost(directory, entry);
      }
    }
  }

  /** The entries with {@code /lib64} first, no repeats, and those of the second layer last. */
  List<String> sorted() {
    return Stream.concat(Stream.of("/lib64"), entries.stream())
        .distinct()
        .sorted(
            Comparator.comparing(
                entry -> isCached(entry) || entry.matches("/(2ndfs|vol\\d{4})(/.*)?")))
        .toList();
  }

  /**
   * Whether an entry lies in the second layer. The job's own directory always does, wherever this
   * host has it.
   */
  private boolean isCached(String entry) {
    return entry.matches(CACHED)
        || directory.resolve(ByteText.path(entry)).normalize().startsWith(jobDirectory);
  }

  List<String> toTransfer(boolean spack, boolean others) {
    return sorted().stream()
        .filter(entry -> entry.matches(SPACK) ? spack : others && isCached(entry))
        .toList();
  }
}
