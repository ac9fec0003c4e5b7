package org.fujizuka.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;
import org.fujizuka.config.BadInput;
import org.fujizuka.jobs.JobId;
import org.fujizuka.jobs.SubJobs;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** PJM's commands on the jobs in the spool. */
final class QueueCommands {
  private static final long POLL_NANOS = 100_000_000;

  private QueueCommands() {}

  /** Whether a word is the ID of a sub-job, or of its job. */
  private static boolean names(String word, JobId id) {
    return word.equals(id.toString()) || word.equals(Integer.toString(id.number()));
  }

  private static List<SpoolEntry> find(String command, String word) {
    List<SpoolEntry> found =
        Spool.ofUser().entries().stream()
            .filter(entry -> entry.rows().stream().anyMatch(row -> names(word, row.id())))
            .toList();
    if (found.isEmpty()) {
      throw new BadInput(
          command
              + ": there is no job "
              + word
              + ". See pjstat, or pjstat -H for those that have ended.");
    }
    return found;
  }

  private static void await(SpoolEntry entry) {
    while (entry.process().isPresent()) {
      LockSupport.parkNanos(POLL_NANOS);
    }
  }

  /** {@code pjstat}. */
  @Command(
      name = "pjstat",
      description = "List the jobs that pjsub has queued.",
      footer = {"", "Example: fujizuka pjstat -H -v"})
  static final class Stat implements Runnable {
    @Option(
        names = {"-H", "--history"},
        description = "Those that have ended instead.")
    boolean history;

    @Option(
        names = {"-E", "--expand"},
        description = "Each part of a bulk job.")
    boolean expand;

    @Option(
        names = {"-v", "--verbose"},
        description = "Also the exit status, the PJM code and why a job waits.")
    boolean verbose;

    @Parameters(paramLabel = "ID")
    List<String> ids = new ArrayList<>();

    @Override
    public void run() {
      List<String> lines = new ArrayList<>();
      for (SpoolEntry entry : Spool.ofUser().entries()) {
        List<SpoolEntry.Row> rows =
            entry.rows().stream()
                .filter(
                    row ->
                        row.isOver() == history
                            && (ids.isEmpty()
                                || ids.stream().anyMatch(word -> names(word, row.id()))))
                .toList();
        long seconds = Long.parseLong(entry.get("elapse"));
        rows.stream()
            .limit(expand ? rows.size() : 1)
            .forEach(
                row ->
                    lines.add(
                        line(
                            expand || row.id().model() != SubJobs.Model.BU
                                ? row.id()
                                : row.id().number(),
                            entry.get("name").replaceAll("\\s", "_"),
                            row.id().model(),
                            row.state(),
                            System.getProperty("user.name"),
                            row.started(),
                            String.format(
                                Locale.ROOT,
                                "%04d:%02d:%02d",
                                seconds / 3600,
                                seconds / 60 % 60,
                                seconds % 60),
                            entry.get("nodes"),
                            "-",
                            "-",
                            "-",
                            row.isOver() ? row.end().exitStatus() : "-",
                            row.isOver() ? row.end().pjmCode() : "-",
                            row.reason().isEmpty() ? "-" : row.reason())));
      }
      if (!lines.isEmpty()) {
        Terminal.say(
            line(
                (Object[])
                    "JOB_ID JOB_NAME MD ST USER START_DATE ELAPSE_LIM NODE_REQUIRE VNODE CORE V_MEM EC PC REASON"
                        .split(" ", -1)));
        lines.forEach(Terminal::say);
      }
    }

    private String line(Object... fields) {
      return String.format(
              Locale.ROOT,
              "%-10s %-10s %-2s %-3s %-8s %-15s %-10s %-15s %-5s %-4s %-5s"
                  + (verbose ? " %-3s %-3s %s" : ""),
              fields)
          .stripTrailing();
    }
  }

  /** {@code pjwait}. */
  @Command(
      name = "pjwait",
      description = "Wait for jobs, and print each one's ID, PJM code, exit status and signal.",
      footer = {"", "Example: fujizuka pjwait 1 2"})
  static final class Wait implements Runnable {
    @Option(names = "-z", description = "Print nothing.")
    boolean quiet;

    @Parameters(paramLabel = "ID", arity = "1..*")
    List<String> ids = new ArrayList<>();

    @Override
    public void run() {
      for (String word : ids) {
        for (SpoolEntry entry : find("pjwait", word)) {
          await(entry);
          entry.rows().stream()
              .filter(row -> !quiet && names(word, row.id()))
              .forEach(
                  row ->
                      Terminal.say(
                          row.id()
                              + " "
                              + row.end().pjmCode()
                              + " "
                              + row.end().exitStatus()
                              + " 0"));
        }
      }
    }
  }

  /** {@code pjdel}. */
  @Command(
      name = "pjdel",
      description = "Delete jobs. A bulk job goes as a whole.",
      footer = {"", "Example: fujizuka pjdel 2"})
  static final class Delete implements Runnable {
    @Option(
        names = "--llio-flush",
        description = "No effect: what each finished mpiexec wrote is kept anyway.")
    boolean flush;

    @Parameters(paramLabel = "ID", arity = "1..*")
    List<String> ids = new ArrayList<>();

    @Override
    public void run() {
      for (String word : ids) {
        if (word.contains("[")) {
          throw new BadInput(
              "pjdel: deleting one part of a bulk job is not modelled. Give the job's ID.");
        }
        for (SpoolEntry entry : find("pjdel", word).reversed()) {
          entry.process().ifPresent(ProcessHandle::destroy);
          await(entry);
        }
        Terminal.say("[INFO] PJM 0100 pjdel Accepted job " + word + ".");
      }
    }
  }
}
