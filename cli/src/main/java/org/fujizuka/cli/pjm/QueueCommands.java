package org.fujizuka.cli.pjm;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.fujizuka.cli.terminal.Terminal;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.pjsub.JobIdRange;
import org.fujizuka.jobs.pjsub.SubJobs;
import org.fujizuka.runtime.result.ExitStatus;
import org.fujizuka.runtime.spool.Spool;
import org.fujizuka.runtime.spool.SpoolControl;
import org.fujizuka.runtime.spool.SpoolEntry.Row;
import org.fujizuka.runtime.spool.SpooledJob;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** PJM's commands that wait for the jobs in the spool, or delete them. */
public final class QueueCommands {

  private QueueCommands() {}

  /** {@code pjwait}. */
  @Command(
      name = "pjwait",
      description = "Wait for jobs, and print each one's ID, PJM code, exit status and signal.",
      footer = {"", "Example: fujizuka pjwait 1 2"})
  public static final class Wait implements Runnable {
    @Option(
        names = "-w",
        paramLabel = "waitany|waitnone",
        description = "Wait for only one of them, or for none.")
    @Nullable String mode;

    @Option(names = "-z", description = "Print nothing.")
    boolean quiet;

    @Parameters(paramLabel = "ID", arity = "1..*", description = "Or a range, such as 1-9.")
    List<String> words = new ArrayList<>();

    @Override
    public void run() {
      if (mode != null && !mode.matches("waitany|waitnone")) {
        throw new BadInput(
            "[ERR.] PJM 0603 pjwait Unknown option argument: -w "
                + mode
                + ". Write waitany or waitnone.");
      }
      List<JobIdRange> ids =
          words.stream().map(word -> JobIdRange.parse(word, "0611 pjwait")).toList();
      if (!"waitnone".equals(mode)) {
        new SpoolControl(Spool.ofUser()).await(ids, mode != null);
      }
      List<SpooledJob> jobs = quiet ? List.of() : SpooledJob.ofUser();
      ids.stream()
          .flatMap(each -> jobs.stream().flatMap(job -> lines(each, ids, job)))
          .distinct()
          .forEach(Terminal::say);
    }

    private static Stream<String> lines(JobIdRange word, List<JobIdRange> all, SpooledJob job) {
      List<Row> rows = job.named(List.of(word));
      if (rows.isEmpty()
          || job.model() == SubJobs.Model.NM
          || all.stream().noneMatch(each -> each.namesWhole(job.number()))) {
        return rows.stream().map(Wait::line);
      }
      List<Row> parts = job.rows();
      return Stream.concat(
          Stream.of(job.number() + (parts.stream().allMatch(Row::isOver) ? " - - -" : " X - -")),
          parts.stream().filter(_ -> job.model() == SubJobs.Model.ST).map(Wait::line));
    }

    private static String line(Row row) {
      return row.isOver()
          ? row.id() + " " + row.end().pjmCode() + " " + row.end().exitStatus() + " " + row.signal()
          : row.id() + " X - -";
    }
  }

  /** {@code pjdel}. */
  @Command(
      name = "pjdel",
      description = "Delete jobs or sub-jobs.",
      footer = {"", "Example: fujizuka pjdel 2"})
  public static final class Delete implements Callable<Integer> {
    @Option(
        names = {"-R", "--reason"},
        paramLabel = "WORD",
        description = "What pjstat shows as the reason.")
    String reason = "";

    @Option(names = "--no-history", description = "Keep a job that still waits out of pjstat -H.")
    boolean hidden;

    @Option(names = "--no-stats", description = "No effect: a job that waits has no statistics.")
    boolean noStats;

    @Option(names = "--enforce", description = "No effect: there is no prologue or epilogue.")
    boolean enforce;

    @Option(names = "--llio-flush", description = "No effect: what has been written is kept.")
    boolean flush;

    @Parameters(paramLabel = "ID", arity = "1..*", description = "Or a range, such as 1-9.")
    List<String> words = new ArrayList<>();

    @Override
    public Integer call() {
      if (!reason.matches("\\p{Alnum}{0,63}")) {
        throw new BadInput(
            "[ERR.] PJM 0104 pjdel Invalid option argument: --reason "
                + reason
                + ". Give at most 63 letters and digits.");
      }
      List<JobIdRange> ids =
          words.stream().map(word -> JobIdRange.parse(word, "0111 pjdel")).toList();
      SpoolControl spool = new SpoolControl(Spool.ofUser());
      List<Row> rows = spool.named(ids);
      spool.delete(rows.stream().filter(row -> !row.isOver()).toList(), reason, hidden);
      int status = 0;
      for (JobIdRange word : ids) {
        List<String> found =
            rows.stream()
                .map(Row::id)
                .filter(word::names)
                .map(id -> word.namesPart(id) ? id.toString() : Integer.toString(id.number()))
                .distinct()
                .toList();
        found.forEach(id -> Terminal.say("[INFO] PJM 0100 pjdel Accepted job " + id + "."));
        if (found.isEmpty() && !word.isRange()) {
          Terminal.reply(
              "[ERR.] PJM 0112 pjdel Job " + word.word() + " does not exist. See pjstat.");
          status = ExitStatus.REFUSED;
        }
      }
      return status;
    }
  }
}
