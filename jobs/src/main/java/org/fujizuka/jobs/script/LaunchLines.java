package org.fujizuka.jobs.script;

import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the line of a script from which an {@code mpiexec} has been called. The shell does not say
 * that, so the call's words are held against those of each line.
 */
public final class LaunchLines {
  /** A variable, a substitution or a pattern of files, which may have become any text. */
  private static final Pattern EXPANSION =
      Pattern.compile("\\$\\{[^}]*}|\\$\\(.*\\)|`.*`|\\$[\\w@*#]+|[*?~]");

  /** The literal pieces of a command's arguments, in order. */
  private record Candidate(int line, List<String> pieces, boolean namesMpiexec) {
    /** The length of its pieces, or -1 if the arguments do not have them all. */
    int fit(String arguments) {
      int at = 0;
      int length = 0;
      for (String piece : pieces) {
        at = arguments.indexOf(piece, at);
        if (at < 0) {
          return -1;
        }
        at += piece.length();
        length += piece.length();
      }
      return namesMpiexec || length > 0 ? length : -1;
    }
  }

  private final List<Candidate> candidates;
  private final Map<Candidate, Integer> calls = new HashMap<>();

  public LaunchLines(JobScript script) {
    candidates =
        ShellText.commands(new String(script.body(), StandardCharsets.UTF_8)).stream()
            .flatMap(LaunchLines::candidateOf)
            .toList();
  }

  private static Stream<Candidate> candidateOf(ShellText.Command command) {
    List<String> words =
        command.words().stream().map(word -> word.replaceAll("[\"'\\\\]", "")).toList();
    int name =
        IntStream.range(0, words.size())
            .filter(at -> Wrappers.baseName(words.get(at)).matches("mpiexec|mpirun"))
            .findFirst()
            .orElse(-1);
    // A variable may hold the command's name.
    if (words.getFirst().equals("echo") || (name < 0 && !words.getFirst().startsWith("$"))) {
      return Stream.empty();
    }
    List<String> pieces =
        words.stream()
            .skip(Math.max(0, name) + 1L)
            .flatMap(EXPANSION::splitAsStream)
            .filter(piece -> !piece.isEmpty())
            .toList();
    return Stream.of(new Candidate(command.line(), pieces, name >= 0));
  }

  /** The line of the next call, or 0 if none fits. Lines that fit equally take turns. */
  public int next(List<String> arguments) {
    String text = String.join(" ", arguments);
    Optional<Candidate> best =
        candidates.stream()
            .filter(each -> each.fit(text) >= 0)
            .min(
                Comparator.<Candidate>comparingInt(each -> -each.fit(text))
                    .thenComparingInt(each -> calls.getOrDefault(each, 0)));
    best.ifPresent(each -> calls.merge(each, 1, Integer::sum));
    return best.map(Candidate::line).orElse(0);
  }
}
