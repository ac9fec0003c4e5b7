package org.fujizuka.runtime.submission;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.script.JobScript;
import org.fujizuka.runtime.launch.Executable;
import org.fujizuka.runtime.launch.LaunchRequest;

/** What a job runs. */
public sealed interface Work {
  /** The job's name in findings. */
  String name();

  /** A job script, by its path. */
  record Script(String path) implements Work {
    /** The path that names standard input. */
    public static final String STANDARD_INPUT = "-";

    @Override
    public String name() {
      return path.equals(STANDARD_INPUT) ? "STDIN" : path;
    }
  }

  /** A script that has been judged already, since standard input can be read only once. */
  record Judged(String name, AcceptedJob accepted) implements Work {}

  /** The words of one {@code mpiexec}. */
  record Command(List<String> words) implements Work {
    @Override
    public String name() {
      return "mpiexec";
    }

    /** A script that makes just this call, after it has exported some variables. */
    JobScript script(Map<String, String> variables) {
      String text =
          variables.entrySet().stream()
                  .map(each -> "export " + each.getKey() + "=" + quoted(each.getValue()) + "\n")
                  .collect(Collectors.joining())
              + words.stream()
                  .map(Command::quoted)
                  .collect(Collectors.joining(" ", "mpiexec ", "\n"));
      // No file can have this path, so the shell gets a copy of the text.
      return new JobScript(
          Path.of("/dev/null", name()), text.getBytes(UTF_8), false, List.of("bash"), List.of());
    }

    /** Keeps a word on one line, so that it loses no CR. */
    private static String quoted(String word) {
      return word.matches("[\\w./:=,+-]+")
          ? word
          : "$'"
              + word.replace("\\", "\\\\")
                  .replace("'", "\\'")
                  .replace("\n", "\\n")
                  .replace("\r", "\\r")
              + "'";
    }
  }

  /**
   * One launch of a program that this JVM has loaded already. It needs no shell.
   *
   * @param origin the class in which the program is written
   */
  record Loaded(String name, Class<?> origin, Supplier<Executable> executable) implements Work {}

  /** One launch of a job that has run, alone and with that job's options. It changes no file. */
  record Relaunch(Job job, LaunchRequest request) implements Work {
    @Override
    public String name() {
      return request.source().command();
    }
  }
}
