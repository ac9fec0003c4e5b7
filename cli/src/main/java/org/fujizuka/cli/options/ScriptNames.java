package org.fujizuka.cli.options;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.fujizuka.jobs.pjsub.PjsubOptions;
import org.fujizuka.jobs.script.JobScript;
import org.fujizuka.runtime.output.BadUsage;
import org.fujizuka.runtime.submission.AcceptedJob;
import org.fujizuka.runtime.submission.Work;

/** Tells the scripts on a command line from the options for {@code pjsub}. */
public final class ScriptNames {
  private ScriptNames() {}

  /**
   * Takes the scripts out of a command line. With none, one is read from standard input unless that
   * is a terminal.
   */
  public static List<String> take(List<String> words, String verb) {
    List<String> named = PjsubOptions.removeScripts(words);
    String delimiter = PjsubOptions.argumentIn(words, "--script-delimiter").orElse(",");
    List<String> scripts =
        !words.contains(AcceptedJob.STEP) || delimiter.length() != 1
            ? named
            : named.stream()
                .flatMap(list -> Arrays.stream(list.split(Pattern.quote(delimiter))))
                .filter(name -> !name.isEmpty())
                .toList();
    if (scripts.isEmpty()
        && !words.contains(AcceptedJob.INTERACT)
        && (verb.equals("run") || isTerminal())) {
      throw new BadUsage("Name the job script to " + verb);
    }
    return scripts.isEmpty() ? List.of(Work.Script.STANDARD_INPUT) : scripts;
  }

  private static boolean isTerminal() {
    try {
      return JobScript.STANDARD_INPUT.toRealPath().toString().matches("/dev/(pts/.*|tty.*|null)");
    } catch (IOException pipe) {
      return false;
    }
  }
}
