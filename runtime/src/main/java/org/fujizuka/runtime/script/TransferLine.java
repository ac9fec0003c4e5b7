package org.fujizuka.runtime.script;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.runtime.shell.StandIns;

/** The arguments of {@code llio_transfer}, {@code dir_transfer} or {@code sort_libp}. */
record TransferLine(
    String command, Set<String> flags, Optional<String> logDirectory, List<String> names) {

  /** Throws {@link BadInput}. */
  static TransferLine parse(String command, List<String> words) {
    Set<String> flags = new HashSet<>();
    Optional<String> log = Optional.empty();
    List<String> names = new ArrayList<>();
    for (Iterator<String> rest = words.iterator(); rest.hasNext(); ) {
      String word = rest.next();
      if (word.equals("--")) {
        rest.forEachRemaining(names::add);
      } else if (!word.matches("(?s)-.+")) {
        names.add(word);
      } else if (command.equals(StandIns.LLIO_TRANSFER)) {
        flags.add(word);
      } else {
        String[] parts = word.startsWith("--") ? new String[] {word} : word.split("l", 2);
        parts[0]
            .chars()
            .skip(1)
            .forEach(letter -> flags.add(word.startsWith("--") ? word : "-" + (char) letter));
        if (parts.length > 1 && parts[1].isEmpty() && !rest.hasNext()) {
          throw new BadInput(command + ": -l needs a directory.\n" + usageOf(command));
        } else if (parts.length > 1) {
          log = Optional.of(parts[1].isEmpty() ? rest.next() : parts[1]);
        }
      }
    }
    TransferLine line = new TransferLine(command, flags, log, names);
    line.check();
    return line;
  }

  private void check() {
    Set<String> known =
        switch (command) {
          case StandIns.LLIO_TRANSFER -> Set.of("--sync", "--purge", "--help");
          case StandIns.DIR_TRANSFER -> Set.of("-p");
          default -> Set.of("-s", "-a", "-h");
        };
    Optional<String> unknown =
        flags.stream().filter(flag -> !known.contains(flag)).sorted().findFirst();
    if (unknown.isPresent()) {
      throw mistake(2453, "Unrecognized option(" + unknown.get() + ")");
    } else if (flags.contains("--sync") && flags.contains("--purge")) {
      throw mistake(2455, "Missing option format");
    } else if (command.equals(StandIns.SORT_LIBP) && !names.isEmpty()) {
      throw mistake(0, "It takes its directories from LD_LIBRARY_PATH");
    } else if (!command.equals(StandIns.SORT_LIBP) && names.isEmpty() && !asksForHelp()) {
      throw mistake(2454, "Missing path operand");
    }
  }

  private BadInput mistake(int number, String text) {
    String start =
        command.equals(StandIns.LLIO_TRANSFER)
            ? "[ERR.] LLIO " + number + " " + command
            : command + ":";
    return new BadInput(start + " " + text + ".\n" + usageOf(command));
  }

  static String usageOf(String command) {
    return "usage: "
        + command
        + switch (command) {
          case StandIns.LLIO_TRANSFER -> " [--sync | --purge] FILE...";
          case StandIns.DIR_TRANSFER -> " [-p] [-l LOGDIR] DIRECTORY...";
          default -> " [-s] [-a] [-l LOGDIR]";
        };
  }

  boolean asksForHelp() {
    return flags.contains("--help") || flags.contains("-h");
  }

  boolean purges() {
    return flags.contains("--purge") || flags.contains("-p");
  }
}
