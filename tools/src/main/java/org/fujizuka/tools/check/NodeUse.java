package org.fujizuka.tools.check;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.input.Findings;
import org.fujizuka.jobs.placement.ProcessSlots;
import org.fujizuka.jobs.script.ShellVariables;
import org.fujizuka.jobs.script.Wrappers;

/** Counts the nodes that a script's commands use, to warn of those that it only pays for. */
final class NodeUse {
  private static final Pattern LAUNCHER = Pattern.compile("\\b(mpiexec|mpirun)\\b");
  private static final Pattern SCRIPT = Pattern.compile(".*\\.(sh|bash|csh|py|pl|rb)");
  private static final Set<String> INTERPRETERS =
      Set.of("sh", "bash", "csh", "python", "python3", "perl", "ruby");
  private static final int MOST_FILES = 1_000;
  private static final int MOST_BYTES = 1 << 18;

  private final Job job;
  private final BitSet used = new BitSet();
  private final Set<Path> searched = new HashSet<>();
  private boolean anyCommand;
  private boolean unknown;

  NodeUse(Job job) {
    this.job = job;
  }

  void launch(ProcessSlots slots) {
    Arrays.stream(slots.nodes()).forEach(used::set);
  }

  /** Called for a line that may use any node, after which no warning is given. */
  void markUnknown() {
    unknown = true;
  }

  /** Notes a command other than {@code mpiexec}, which may be a script that calls it. */
  void command(List<String> words, Path directory) {
    anyCommand = true;
    String name = Wrappers.baseName(words.getFirst());
    boolean sourced = name.matches("\\.|source");
    boolean interpreted = INTERPRETERS.contains(name);
    unknown |= !ShellVariables.isKnown(name) || name.equals("make");
    for (String word : sourced || interpreted ? words : words.subList(0, 1)) {
      // A sourced file that is missing here is usually the site's set-up of a package.
      boolean script = SCRIPT.matcher(word).matches() || !ShellVariables.isKnown(word);
      unknown = unknown || mayLaunch(directory, word, script && !sourced);
    }
  }

  private boolean mayLaunch(Path directory, String name, boolean ifAbsent) {
    try {
      Path file = directory.resolve(name);
      if (!Files.isRegularFile(file)) {
        return ifAbsent;
      } else if (!searched.add(file) || searched.size() > MOST_FILES) {
        return searched.size() > MOST_FILES;
      }
      try (InputStream in = Files.newInputStream(file)) {
        String text = new String(in.readNBytes(MOST_BYTES), StandardCharsets.ISO_8859_1);
        return text.indexOf('\0') < 0 && LAUNCHER.matcher(text).find();
      }
    } catch (IOException | InvalidPathException unreadable) {
      return ifAbsent;
    }
  }

  void warnOfUnusedNodes(Findings findings) {
    int requested = job.allocation().shape().count();
    // The nodes outside --mpi shape are set aside for spawned processes.
    int inUse = used.isEmpty() ? 1 : used.cardinality() + requested - job.rankMap().shape().count();
    if (unknown || inUse >= requested || (used.isEmpty() && !anyCommand)) {
      return;
    }
    findings.warn(
        job.options().lineOf("node"),
        String.format(
            Locale.ROOT,
            "no command uses %d of the %d nodes, which wastes up to %.1f node-hours. %s",
            requested - inUse,
            requested,
            (requested - inUse) * job.chargedHours(),
            used.isEmpty()
                ? "Without mpiexec, commands run on the first alone: add it, or ask for node=1."
                : "Start more ranks, or ask for node=" + inUse + "."));
  }
}
