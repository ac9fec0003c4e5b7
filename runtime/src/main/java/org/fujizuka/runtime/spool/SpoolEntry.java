package org.fujizuka.runtime.spool;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.files.JobFiles;
import org.fujizuka.jobs.pjsub.JobId;
import org.fujizuka.jobs.pjsub.StepRule;
import org.fujizuka.jobs.pjsub.SubJobs;
import org.fujizuka.jobs.queue.JobQueue;
import org.fujizuka.runtime.output.AtomicFile;
import org.fujizuka.runtime.shell.Shell;
import org.fujizuka.runtime.submission.AcceptedJob;
import org.jspecify.annotations.Nullable;

/**
 * One submission in the spool: a directory with its script, its description, and the state of each
 * of its sub-jobs. {@code pjsub} writes the description, and the process that runs it the states.
 */
public record SpoolEntry(Path directory) {
  /**
   * One job or sub-job.
   *
   * @param state QUE, RUN, EXT or CCL
   * @param values all of its description and its state; an older release wrote fewer
   */
  public record Row(
      SpoolEntry entry, JobId id, String state, StepRule.Earlier end, Properties values) {
    public boolean isOver() {
      return state.equals("EXT") || state.equals("CCL");
    }

    public String get(String key) {
      return values.getProperty(key, "");
    }

    public int signal() {
      return Integer.parseInt(values.getProperty("signal", "0"));
    }
  }

  /** How a job ended, besides its codes. */
  public record Details(int signal, long seconds, String reason) {}

  private static final String FORMAT = "1";
  private static final int PJM_CODE_DELETED = 1;
  private static final String SIGKILL = "9";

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
    AtomicFile.write(directory.resolve(name), out -> values.store(out, null));
  }

  void describe(JobId id, AcceptedJob request, ProcessHandle process) {
    Job job = request.job();
    Map<String, Object> values = new TreeMap<>();
    values.put("number", id.number());
    values.put("model", id.model());
    values.put("first", id.index());
    values.put("last", request.isStep() ? id.index() : Math.max(0, request.subJobs().last()));
    values.put("name", JobFiles.nameOf(job.options(), request.script()));
    values.put("elapse", job.elapseSeconds());
    if (job.elapse().isRange()) {
      values.put("least-elapse", job.elapse().scheduledSeconds());
    }
    values.put("nodes", job.allocation().require());
    values.put("allocated", job.allocation().alloc());
    values.put("unit", job.machine().site().resourceUnit());
    values.put("group", job.group());
    values.put("priority", job.priority());
    values.put(
        "rank-map", job.options().valueOf("rank-map-bynode").isPresent() ? "bynode" : "bychip");
    job.options().valueOf("-g").ifPresent(account -> values.put("account", account));
    job.options().valueOf("--comment").ifPresent(comment -> values.put("comment", comment));
    values.put("accepted", now());
    values.put("pid", process.pid());
    values.put("pid-start", startOf(process));
    write("job", values);
  }

  private static String now() {
    return LocalDateTime.now(ZoneId.systemDefault())
        .format(DateTimeFormatter.ofPattern("MM/dd HH:mm:ss"));
  }

  /** An older release kept a step job's name apart from that of its first step. */
  boolean isNamed(@Nullable String name) {
    return get("name").equals(name) || get("jnam").equals(name);
  }

  boolean exists() {
    return Files.exists(directory.resolve("job"));
  }

  /** A value of its description. */
  String get(String key) {
    return read("job").getProperty(key, "");
  }

  public JobId id() {
    return new JobId(
        Integer.parseInt(get("number")),
        SubJobs.Model.valueOf(get("model")),
        Integer.parseInt(get("first")));
  }

  /**
   * The process that waits for its turn or runs it. Its start tells it from a later one with the
   * same ID.
   */
  public Optional<ProcessHandle> process() {
    return ProcessHandle.of(Long.parseLong(get("pid")))
        .filter(process -> startOf(process).equals(get("pid-start")));
  }

  static String startOf(ProcessHandle process) {
    return Shell.startOf(process.pid()).orElse("gone");
  }

  public List<Row> rows() {
    // First, or a job that ends between the two looks would seem to have been deleted.
    boolean alive = process().isPresent();
    JobId first = id();
    Properties description = read("job");
    return IntStream.rangeClosed(first.index(), Integer.parseInt(get("last")))
        .mapToObj(index -> row(new JobId(first.number(), first.model(), index), description, alive))
        .toList();
  }

  private Row row(JobId id, Properties description, boolean alive) {
    Properties values = new Properties();
    values.putAll(description);
    values.putAll(read("state." + id.index()));
    String state = values.getProperty("state", "QUE");
    if (state.matches("QUE|RUN") && (!alive || (state.equals("QUE") && isDeleted(id)))) {
      values.setProperty("code", Integer.toString(PJM_CODE_DELETED));
      values.setProperty("signal", state.equals("RUN") ? SIGKILL : "0");
      values.setProperty("reason", "");
      state = "CCL";
    }
    if (state.equals("CCL")) {
      values.putAll(read("deleted." + id.index()));
    }
    return new Row(
        this,
        id,
        state,
        new StepRule.Earlier(
            id.index(),
            Integer.parseInt(values.getProperty("exit", "0")),
            Integer.parseInt(values.getProperty("code", "0")),
            Optional.ofNullable(values.getProperty("deleted")).map(StepRule.Scope::valueOf)),
        values);
  }

  /** Notes that {@code pjdel} was asked. With {@code hidden}, {@code pjstat -H} leaves it out. */
  public void markDeleted(JobId id, String reason, boolean hidden) {
    write(
        "deleted." + id.index(),
        Map.of("reason", reason, "hidden", hidden, "code", PJM_CODE_DELETED));
  }

  public boolean isDeleted(JobId id) {
    return Files.exists(directory.resolve("deleted." + id.index()));
  }

  /** What {@code pjstat -S} shows of a sub-job that has ended. */
  public Path statistics(JobId id) {
    return directory.resolve("stats." + id.index());
  }

  /** When it last changed, which for one that has ended is its end. */
  public Instant changed(JobId id) {
    return Instant.ofEpochMilli(
        Stream.of("job", "state." + id.index(), "deleted." + id.index())
            .mapToLong(name -> directory.resolve(name).toFile().lastModified())
            .max()
            .orElseThrow());
  }

  public List<StepRule.Earlier> earlierSteps() {
    JobId own = id();
    return new Spool(requireNonNull(directory.getParent()))
        .entries().stream()
            .takeWhile(entry -> !entry.equals(this))
            .filter(entry -> entry.id().number() == own.number())
            .flatMap(entry -> entry.rows().stream())
            .map(Row::end)
            .toList();
  }

  public void hold(JobId id, String reason) {
    write("state." + id.index(), Map.of("state", "QUE", "reason", reason));
  }

  public void begin(JobId id) {
    write("state." + id.index(), Map.of("state", "RUN", "started", now()));
  }

  public void end(JobId id, StepRule.Earlier end, Details details) {
    boolean cancelled =
        end.deleted().isPresent() || isDeleted(id) || end.pjmCode() == JobQueue.PJM_CODE_EVICTED;
    Map<String, Object> values = new TreeMap<>();
    values.put("state", cancelled ? "CCL" : "EXT");
    values.put("exit", end.exitStatus());
    values.put("code", end.pjmCode());
    values.put("signal", details.signal());
    values.put("seconds", details.seconds());
    values.put("reason", details.reason());
    values.put("started", read("state." + id.index()).getProperty("started", "-"));
    values.put("ended", now());
    end.deleted().ifPresent(scope -> values.put("deleted", scope));
    write("state." + id.index(), values);
  }
}
