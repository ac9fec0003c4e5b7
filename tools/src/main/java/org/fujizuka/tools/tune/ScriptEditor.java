package org.fujizuka.tools.tune;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fujizuka.jobs.pjsub.PjsubOptions;
import org.fujizuka.jobs.script.JobScript;
import org.fujizuka.tools.placement.ProposedPlacement;
import org.fujizuka.tools.search.Change;

/**
 * Writes changes into a job script, and leaves all its other bytes as they are. A setting that the
 * script has is changed where it stands, since PJM warns of one that is given twice.
 */
final class ScriptEditor {
  /** A parameter's value, up to what ends it in a directive. */
  private static final String VALUE = "(?:\\s*[=:]\\s*(?:\"[^\"]*\"|'[^']*'|[^,\\s\"'#]*))?";

  /** An MCA parameter's value, as one word of the shell. */
  private static final String WORD = "(?:\"[^\"]*\"|'[^']*'|[^\\s;&|)\"']+)";

  /** Latin-1 keeps every byte, whatever the script's encoding. */
  private final List<String> lines;

  private final PjsubOptions options;
  private final String prefix;
  private final int header;
  private final boolean isCsh;
  private final List<String> added = new ArrayList<>();
  private final Set<Integer> emptied = new HashSet<>();

  private ScriptEditor(JobScript script, PjsubOptions options) {
    this.options = options;
    lines =
        new ArrayList<>(
            List.of(new String(script.body(), StandardCharsets.ISO_8859_1).split("\n", -1)));
    prefix = options.valueOf("-C").orElse(JobScript.PREFIX);
    header = script.directives().isEmpty() ? firstLines() : script.directives().getLast().line();
    isCsh = String.join(" ", script.shell()).matches(".*\\bt?csh\\b.*");
  }

  /** {@code hostfile} is where the job will find the change's rank map. */
  static byte[] changed(
      JobScript script, PjsubOptions options, Change change, Path hostfile, String note) {
    ScriptEditor editor = new ScriptEditor(script, options);
    change.options().forEach(editor::setOption);
    change
        .map()
        .ifPresent(
            map -> {
              ProposedPlacement.REPLACED_OPTIONS.forEach(editor::dropOption);
              String parameters =
                  new String(
                      map.parameters(hostfile).getBytes(StandardCharsets.UTF_8),
                      StandardCharsets.ISO_8859_1);
              editor.added.add(editor.prefix + " --mpi \"" + parameters + "\"");
            });
    change.mca().forEach(editor::setMca);
    return editor.text(note).getBytes(StandardCharsets.ISO_8859_1);
  }

  private int firstLines() {
    return lines.getFirst().startsWith("#!") ? 1 : 0;
  }

  private static String parameter(String name) {
    return "(?i)(?:(?<![\\w-])|(?<=\\s-L))" + Pattern.quote(name) + "(?![\\w-])" + VALUE;
  }

  private void setOption(String name, String value) {
    int line = options.lineOf(name);
    if (line == 0) {
      added.add(prefix + " " + String.join(" ", Change.optionWords(name, value)));
    } else {
      lines.set(
          line - 1,
          lines
              .get(line - 1)
              .replaceFirst(parameter(name), Matcher.quoteReplacement(name + "=" + value)));
    }
  }

  private void dropOption(String name) {
    int line = options.lineOf(name);
    if (line > 0) {
      String rest =
          lines
              .get(line - 1)
              .replaceFirst(parameter(name), "\0")
              .replaceFirst("\0\\s*,\\s*|\\s*,\\s*\0", "")
              .replaceFirst("\\s+--mpi[\\s=]*[\"']?\0[\"']?", "");
      lines.set(line - 1, rest);
      if (rest.substring(prefix.length()).matches("\\s*(#.*)?")) {
        emptied.add(line - 1);
      }
    }
  }

  /** The script's own {@code -mca} and its later exports would win over the new variable. */
  private void setMca(String name, String value) {
    Pattern own =
        Pattern.compile("(\\s--?g?mca\\s+" + name + "\\s+|\\bOMPI_MCA_" + name + "[= ])" + WORD);
    for (int at = header; at < lines.size(); at++) {
      lines.set(at, own.matcher(lines.get(at)).replaceAll("$1" + Matcher.quoteReplacement(value)));
    }
    String line =
        (isCsh ? "setenv OMPI_MCA_%s %s" : "export OMPI_MCA_%s=%s").formatted(name, value);
    if (!lines.contains(line)) {
      added.add(line);
    }
  }

  private String text(String note) {
    List<String> all = new ArrayList<>();
    for (int at = 0; at <= lines.size(); at++) {
      if (at == firstLines()) {
        all.add(note);
      }
      if (at == header) {
        all.addAll(added);
      }
      if (at < lines.size() && !emptied.contains(at)) {
        all.add(lines.get(at));
      }
    }
    return String.join("\n", all);
  }
}
