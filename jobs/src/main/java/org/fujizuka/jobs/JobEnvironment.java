package org.fujizuka.jobs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.fujizuka.jobs.files.JobFiles;
import org.fujizuka.jobs.input.Findings;
import org.fujizuka.jobs.script.JobScript;

/** Decides which of the submitter's environment variables a job inherits. */
public final class JobEnvironment {
  /** A login on a node would set these, and this host's values stand for that. */
  private static final String LOGIN = "HOME|LOGNAME|USER|SHELL|PATH|HOSTNAME|TMPDIR";

  /** The emulator's commands in a job need these to run, and to fetch a missing compiler. */
  private static final String EMULATOR =
      "FUJIZUKA_\\w+|JAVA_OPTS|JAVA_HOME|XDG_CACHE_HOME|MAMBA_ROOT_PREFIX|MAMBARC|CONDARC"
          + "|SSL_CERT_(FILE|DIR)|(?i:(https?|no)_proxy)";

  private static final Pattern KEPT = Pattern.compile(LOGIN + "|" + EMULATOR);
  private static final Pattern USE = Pattern.compile("\\$\\{?([A-Za-z_]\\w*)");
  private static final Pattern ASSIGNMENT =
      Pattern.compile(
          "\\b(?:for|read(?: +-\\w+)*) +(\\w+)|\\b(\\w++)\\+?=(?=(?<value>[^\\s;]{0,4096}))");
  private static final Pattern OF_THE_SHELL = Pattern.compile("_|PWD|OLDPWD|SHLVL|TERM|PJM_\\w+");

  private JobEnvironment() {}

  /** Turns the submitter's environment into the job's. */
  public static void apply(Job job, JobFiles files, Map<String, String> environment, String host) {
    Map<String, String> own = JobVariables.of(job, files, environment, host);
    environment.keySet().removeIf(name -> !inherits(job, name));
    environment.putAll(own);
  }

  private static boolean inherits(Job job, String name) {
    return KEPT.matcher(name).matches()
        || (job.isInteractive() && name.equals("TERM"))
        || (job.options().get("-X").isPresent()
            && !name.startsWith("LD_")
            && !JobVariables.isReserved(name));
  }

  /** Warns if a script reads variables that its submitter has, and its job will not. */
  public static void checkUses(
      Job job, JobScript script, Map<String, String> submitter, Findings findings) {
    String text = new String(script.body(), ISO_8859_1).replaceAll("(?m)^[ \\t]*#.*", "");
    List<String> missing =
        USE.matcher(text)
            .results()
            .map(use -> use.group(1))
            .filter(name -> submitter.containsKey(name) && !inherits(job, name))
            .filter(name -> !OF_THE_SHELL.matcher(name).matches())
            .filter(name -> !job.options().variables().containsKey(name))
            .distinct()
            .toList();
    if (missing.isEmpty()) {
      return;
    }
    // An assignment counts from the end of its value, which may itself read the variable.
    Map<String, Integer> assigned =
        ASSIGNMENT
            .matcher(text)
            .results()
            .collect(
                Collectors.toMap(
                    each -> each.group(each.group(1) != null ? 1 : 2),
                    each -> Math.max(each.end(), each.end("value")),
                    Math::min));
    Map<String, Integer> read =
        USE.matcher(text)
            .results()
            .collect(Collectors.toMap(each -> each.group(1), MatchResult::start, Math::min));
    missing.stream()
        .filter(name -> read.getOrDefault(name, 0) < assigned.getOrDefault(name, text.length()))
        .forEach(
            name ->
                findings.warn(
                    "the script reads $"
                        + name
                        + ", which is set in your shell, but a job does not inherit it. Give -x "
                        + name
                        + "=VALUE"
                        + (name.startsWith("LD_") ? "." : ", or -X.")));
  }
}
