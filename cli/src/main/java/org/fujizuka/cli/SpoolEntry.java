package org.fujizuka.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.fujizuka.cli.shell.Shell;
import org.fujizuka.config.BadInput;
import org.fujizuka.jobs.JobId;
import org.fujizuka.jobs.StepRule;
import org.fujizuka.jobs.SubJobs;

/**
 * One submission in the spool: a directory with its script, its description, and the state of each
 * of its sub-jobs. {@code pjsub} writes the description, and the process that runs it the states.
 */
record SpoolEntry(Path directory) {
  /**
   * One line of {@code pjstat}.
   *
   * @param state QUE, RUN, EXT or CCL
   */
  record Row(JobId id, String state, String reason, String started, StepRule.Earlier end) {
    boolean isOver() {
      return state.equals("EXT") || state.equals("CCL");
    }
  }

  private static final String FORMAT = "1";
  private static final int PJM_CODE_DELETED = 1;

  private Properties read(String name) {
    Properties values = new Properties();
    try (Reader in = Files.newBufferedReader(directory.resolve(name))) {
      values.load(in);
    } catch (NoSuchFileException notYet) {
      return values;
    } catch (IOException | IllegalArgumentException e) {
      throw new BadInput(
          "cannot read "
              + directory.resolve(name)
              + " ("
              + e.getMessage()
              + "). Remove that job's directory.");
    }
    if (!FORMAT.equals(values.getProperty("format"))) {
      throw new BadInput(
          directory.resolve(name)
              + " is of another release. Use that, or remove the job's directory.");
    }
    return values;
  }

  void write(String name, Map<String, ?> entries) {
    Properties values = new Properties();
    values.setProperty("format", FORMAT);
    entries.forEach((key, value) -> values.setProperty(key, value.toString()));
    WholeFile.write(directory.resolve(name), out -> values.store(out, null));
  }

  boolean exists() {
    return Files.exists(directory.resolve("job"));
  }

  /** A value of its description. */
  String get(String key) {
    return read("job").getProperty(key, "");
  }

  JobId id() {
    return new JobId(
        Integer.parseInt(get("number")),
        SubJobs.Model.valueOf(get("model")),
        Integer.parseInt(get("first")));
  }

  /**
   * The process that waits for its turn or runs it. Its start tells it from a later one with the
   * same ID.
   */
  Optional<ProcessHandle> process() {
    return ProcessHandle.of(Long.parseLong(get("pid")))
        .filter(process -> startOf(process).equals(get("pid-start")));
  }

  static String startOf(ProcessHandle process) {
    return Shell.startOf(process.pid()).orElse("gone");
  }

  List<Row> rows() {
    // First, or a job that ends between the two looks would seem to have been deleted.
    boolean alive = process().isPresent();
    JobId first = id();
    return IntStream.rangeClosed(first.index(), Integer.parseInt(get("last")))
        .mapToObj(
            index -> {
              Properties values = read("state." + index);
              String state = values.getProperty("state", "QUE");
              boolean cut = !alive && state.matches("QUE|RUN");
              return new Row(
                  new JobId(first.number(), first.model(), index),
                  cut ? "CCL" : state,
                  values.getProperty("reason", ""),
                  values.getProperty("started", "-"),
                  new StepRule.Earlier(
                      index,
                      Integer.parseInt(values.getProperty("exit", "0")),
                      cut ? PJM_CODE_DELETED : Integer.parseInt(values.getProperty("code", "0")),
                      Optional.ofNullable(values.getProperty("deleted"))
                          .map(StepRule.Scope::valueOf)));
            })
        .toList();
  }

  List<StepRule.Earlier> earlierSteps() {
    JobId own = id();
    return new Spool(requireNonNull(directory.getParent()))
        .entries().stream()
            .takeWhile(entry -> !entry.equals(this))
            .filter(entry -> entry.id().number() == own.number())
            .flatMap(entry -> entry.rows().stream())
            .map(Row::end)
            .toList();
  }

  void hold(JobId id, String reason) {
    write("state." + id.index(), Map.of("state", "QUE", "reason", reason));
  }

  void begin(JobId id) {
    write(
        "state." + id.index(),
        Map.of(
            "state",
            "RUN",
            "started",
            LocalDateTime.now(ZoneId.systemDefault())
                .format(DateTimeFormatter.ofPattern("MM/dd HH:mm:ss"))));
  }

  void end(JobId id, StepRule.Earlier end) {
    Map<String, Object> values =
        new TreeMap<>(
            Map.of(
                "state",
                end.deleted().isPresent() ? "CCL" : "EXT",
                "exit",
                end.exitStatus(),
                "code",
                end.pjmCode(),
                "started",
                read("state." + id.index()).getProperty("started", "-")));
    end.deleted().ifPresent(scope -> values.put("deleted", scope));
    write("state." + id.index(), values);
  }
}
