package org.fujizuka.runtime.spool;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.fujizuka.bridge.process.ClockTable;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.files.JobFiles;
import org.fujizuka.jobs.input.FileErrors;
import org.fujizuka.jobs.pjsub.JobId;
import org.fujizuka.jobs.pjsub.SubJobs;
import org.fujizuka.runtime.submission.AcceptedJob;

/**
 * The jobs that {@code pjsub} has taken. They run one submission after another, each in a process
 * of its own.
 */
public record Spool(Path directory) {
  public static Spool ofUser() {
    return new Spool(
        Optional.ofNullable(System.getenv("FUJIZUKA_SPOOL"))
            .map(Path::of)
            .orElse(
                Path.of(
                    Objects.requireNonNullElse(
                        System.getenv("HOME"), System.getProperty("user.home")),
                    ".local/state/fujizuka/spool"))
            .toAbsolutePath());
  }

  /** The entries, in the order of their submission. */
  List<SpoolEntry> entries() {
    return Arrays.stream(
            Objects.requireNonNullElse(
                directory.toFile().list((_, name) -> name.matches("\\d{1,9}")), new String[0]))
        .sorted(Comparator.comparingInt(Integer::parseInt))
        .map(name -> new SpoolEntry(directory.resolve(name)))
        .filter(SpoolEntry::exists)
        .toList();
  }

  /** Queues a job, with the options that {@code run} should get, and returns its ID. */
  public JobId submit(AcceptedJob request, List<String> options) {
    try {
      Files.createDirectories(
          directory,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      try (FileChannel lock =
              FileChannel.open(
                  directory.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
          FileLock _ = lock.lock()) {
        List<SpoolEntry> earlier = entries();
        JobId id = nextId(request, earlier);
        int serial =
            earlier.isEmpty()
                ? 1
                : Integer.parseInt(String.valueOf(earlier.getLast().directory().getFileName())) + 1;
        start(
            new SpoolEntry(directory.resolve(Integer.toString(serial))),
            id,
            request,
            options,
            earlier);
        return id;
      }
    } catch (IOException e) {
      throw FileErrors.cannotWrite(directory, e);
    }
  }

  private static JobId nextId(AcceptedJob request, List<SpoolEntry> earlier) {
    SubJobs parts = request.subJobs();
    List<JobId> steps = request.isStep() ? stepsBefore(parts, earlier) : List.of();
    if (!steps.isEmpty()) {
      JobId last = steps.getLast();
      return new JobId(last.number(), last.model(), parts.numberAfter(last.index()));
    }
    return new JobId(
        JobFiles.claimId(
            Path.of("").toAbsolutePath(),
            earlier.stream().mapToInt(entry -> entry.id().number()).max().orElse(0)),
        parts.model(),
        Math.max(0, parts.first()));
  }

  /**
   * The steps of the job that {@code jid=} names, or of the latest job whose first step is named
   * {@code jnam=}.
   */
  private static List<JobId> stepsBefore(SubJobs parts, List<SpoolEntry> earlier) {
    String jid = parts.parameters().get("jid");
    List<JobId> steps =
        SpooledJob.of(earlier).reversed().stream()
            .filter(job -> job.model() == SubJobs.Model.ST)
            .filter(
                job ->
                    jid != null
                        ? job.number() == Integer.parseInt(jid)
                        : job.entries().getFirst().isNamed(parts.parameters().get("jnam")))
            .limit(1)
            .flatMap(job -> job.entries().stream().map(SpoolEntry::id))
            .toList();
    if (jid != null && steps.isEmpty()) {
      throw new BadInput(
          "[ERR.] PJM 0012 pjsub Job " + jid + " does not exist. Give the ID of a step job.");
    }
    return steps;
  }

  /**
   * Starts the process that waits for the job's turn and runs it. The script is copied, since a
   * wrapper may write the next job over it.
   */
  private static void start(
      SpoolEntry entry,
      JobId id,
      AcceptedJob request,
      List<String> options,
      List<SpoolEntry> earlier)
      throws IOException {
    String launcher =
        Optional.ofNullable(System.getenv("FUJIZUKA_LAUNCHER"))
            .orElseThrow(
                () -> new BadInput("pjsub needs the launcher, ./fujizuka. Use 'run' here."));
    Path script =
        Files.write(
            Files.createDirectories(entry.directory().resolve("script"))
                .resolve(request.script().name()),
            request.script().body());
    List<String> command =
        new ArrayList<>(List.of("setsid", "bash", "-s", entry.directory().toString()));
    earlier.stream()
        .filter(other -> other.process().isPresent())
        .forEach(other -> command.add(other.directory().toString()));
    command.addAll(
        List.of(
            "--",
            launcher,
            "run",
            "--spooled",
            entry.directory().toString(),
            "--json",
            entry.directory().resolve("result.json").toString()));
    command.addAll(options);
    command.add(script.toString());
    ProcessBuilder builder = new ProcessBuilder(command);
    // It outlives a job that submits it.
    ClockTable.removeFrom(builder.environment());
    Process process = builder.redirectError(entry.directory().resolve("log").toFile()).start();
    try (InputStream text = requireNonNull(Spool.class.getResourceAsStream("spooled.sh"))) {
      // It holds its lock once it has said so, and goes on when its input ends.
      process.getOutputStream().write(text.readAllBytes());
      process.getOutputStream().flush();
      if (process.getInputStream().read() < 0) {
        throw new BadInput(
            "the job could not be queued. pjsub needs bash, setsid and flock; see "
                + entry.directory().resolve("log")
                + ".");
      }
      entry.describe(id, request, process.toHandle());
    } finally {
      process.getOutputStream().close();
    }
  }
}
