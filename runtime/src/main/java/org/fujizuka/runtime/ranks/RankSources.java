package org.fujizuka.runtime.ranks;

import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.fujizuka.bridge.NativeProgram;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.config.input.ByteText;
import org.fujizuka.jobs.files.JobFiles;
import org.fujizuka.jobs.input.Findings;
import org.fujizuka.mpi.internal.process.RankProgram;
import org.fujizuka.replay.capture.LaunchRecorder;
import org.fujizuka.replay.inference.Unpredictable;
import org.fujizuka.replay.play.ReplayProgram;
import org.fujizuka.replay.record.LaunchRecord;
import org.fujizuka.replay.record.RecordFormat;
import org.fujizuka.replay.sample.Guidance;
import org.fujizuka.replay.sample.Prediction;
import org.fujizuka.replay.sample.ProgramFails;
import org.fujizuka.runtime.job.JobRun;
import org.fujizuka.runtime.launch.Executable;
import org.fujizuka.runtime.launch.LaunchRequest;
import org.fujizuka.runtime.output.AtomicFile;
import org.fujizuka.runtime.output.RecordFiles;
import org.fujizuka.runtime.result.JobStatus;
import org.fujizuka.runtime.result.RankCount;
import org.fujizuka.runtime.result.Relaunches;
import org.fujizuka.runtime.result.Termination;
import org.fujizuka.runtime.submission.RankChoice;
import org.fujizuka.runtime.submission.RecordCache;
import org.fujizuka.runtime.submission.Substitutions;

/**
 * Decides for each launch of a job whether its ranks are executed, inferred from a sample, or
 * replayed.
 */
public final class RankSources {
  /**
   * How a launch is to run.
   *
   * @param request empty if it has ended before it began
   * @param atEnd is told how the ranks have ended, and returns how the launch has
   */
  public record Chosen(
      Optional<LaunchRequest> request, boolean isExecuted, UnaryOperator<Termination> atEnd) {
    static Chosen ended(JobStatus outcome, int status, String message) {
      return new Chosen(Optional.empty(), false, _ -> new Termination(outcome, status, message));
    }
  }

  private final JobRun run;
  private final RankChoice choice;
  private final JobFiles files;
  private final Findings findings;
  private final Fingerprints fingerprints;

  /** The launches of native programs so far. */
  private int launches;

  /** {@code constants} are the job's for the processor model. */
  public RankSources(
      JobRun run,
      Substitutions substitutions,
      String constants,
      JobFiles files,
      Findings findings) {
    this.run = run;
    this.files = files;
    this.findings = findings;
    choice = substitutions.ranks();
    fingerprints =
        new Fingerprints(run, constants, substitutions.computeOn(run.job().machine()).factor());
  }

  /**
   * With {@code underWrappers}, each rank is started by a process of the script, and so has to be
   * real.
   */
  public Chosen choose(LaunchRequest request, boolean underWrappers) {
    List<RankProgram> programs =
        request.world().applications().stream().map(part -> part.executable().main()).toList();
    try {
      if (programs.getFirst() instanceof ReplayProgram replay && programs.size() == 1) {
        fingerprints.warnOfChanges(
            replay.record().circumstances(), request.world(), findings::warn);
        return replay(
            request,
            replay.shortens() && choice.allSteps()
                ? new ReplayProgram(replay.record(), false)
                : replay,
            0,
            "replayed from a record");
      } else if (!underWrappers
          && programs.stream().allMatch(NativeProgram.class::isInstance)
          && !request.world().usesPorts()) {
        launches++;
        return chooseForNative(request);
      } else if (programs.stream().anyMatch(NativeProgram.class::isInstance)
          && (choice.mode() == RankChoice.Mode.SAMPLED || choice.recordTo().isPresent())) {
        findings.warn(
            "ranks under a wrapper script, beside Java ranks or with ports are neither sampled nor"
                + " recorded, so all of this launch run. Let mpiexec start the program itself.");
      }
      run.simulation().requireProcesses(request.world().applications());
      keepForTrials(relaunches -> relaunches.add(request));
      return new Chosen(Optional.of(request), true, termination -> termination);
    } catch (BadInput refusal) {
      return Chosen.ended(JobStatus.REFUSED, 1, String.valueOf(refusal.getMessage()));
    }
  }

  /** A report tries its advice on these. */
  private void keepForTrials(Consumer<Relaunches> entry) {
    if (run.isRecorded()) {
      entry.accept(run.totals().profile().relaunches());
    }
  }

  private Chosen chooseForNative(LaunchRequest request) {
    List<Object> key =
        choice.cache().isPresent() ? fingerprints.keyOf(request, launches) : List.of();
    Optional<RecordCache.Entry> cached =
        choice
            .cache()
            .flatMap(cache -> cache.find(key, entry -> fingerprints.stillHolds(entry, request)));
    if (cached.isPresent()) {
      return replay(
          request,
          new ReplayProgram(cached.get().record(), cached.get().shortens()),
          0,
          "replayed from the first run");
    }
    Sampling sampling = new Sampling(run, request);
    Optional<String> shortage =
        switch (choice.mode()) {
          case ALL -> Optional.empty();
          case SAMPLED -> Optional.of("");
          case AUTO -> sampling.shortage();
        };
    return shortage.isPresent()
        ? sample(request, sampling, key, shortage.get())
        : execute(request, key);
  }

  private Chosen execute(LaunchRequest request, List<Object> key) {
    run.simulation().requireProcesses(request.world().applications());
    if (choice.recordTo().isEmpty() && choice.cache().isEmpty() && !run.isRecorded()) {
      return new Chosen(Optional.of(request), true, termination -> termination);
    }
    LaunchRecorder recorder = new LaunchRecorder();
    LaunchRequest recorded =
        request.running(
            old ->
                new Executable(
                    ((NativeProgram) old.main()).runBy(recorder::run),
                    old.loader(),
                    old.form(),
                    old.file()));
    RankProgram first = request.world().applications().getFirst().executable().main();
    int launch = launches;
    return new Chosen(
        Optional.of(recorded),
        true,
        termination -> {
          Optional<String> obstacle = recorder.obstacle(request.world().ranks());
          if (obstacle.isEmpty()) {
            LaunchRecord record =
                recorder.record(fingerprints.of(request.world()), first::sourceLine);
            ReplayProgram program = new ReplayProgram(record, false);
            // With other timing, a master would hand its work to other ranks.
            if (!record.hasAnySource()) {
              cache(program, request, key);
              keepForTrials(
                  relaunches -> relaunches.add(request.running(_ -> Executable.of(program))));
            } else {
              keepForTrials(
                  relaunches ->
                      relaunches.refuse(
                          "its program receives from MPI_ANY_SOURCE, so its calls may follow the"
                              + " timing"));
            }
            writeRecord(program, launch);
          } else {
            keepForTrials(relaunches -> relaunches.refuse(obstacle.get()));
            choice
                .recordTo()
                .ifPresent(_ -> findings.warn("no record is written: " + obstacle.get() + "."));
          }
          return termination;
        });
  }

  private void cache(ReplayProgram program, LaunchRequest request, List<Object> key) {
    choice
        .cache()
        .ifPresent(
            cache ->
                cache.put(
                    key,
                    new RecordCache.Entry(
                        program.record(),
                        program.shortens(),
                        fingerprints.ofInputs(program.record(), request))));
  }

  private void writeRecord(ReplayProgram program, int launch) {
    try {
      choice
          .recordTo()
          .ifPresent(
              file -> RecordFiles.write(RecordFiles.ofLaunch(file, launch), program.bytes()));
    } catch (BadInput unwritable) {
      findings.warn("no record is written: " + unwritable.getMessage());
    }
  }

  /** {@code shortage} says why not all ranks can run, unless the user has asked for a sample. */
  private Chosen sample(
      LaunchRequest request, Sampling sampling, List<Object> key, String shortage) {
    Prediction prediction;
    try {
      prediction =
          sampling.predict(
              new Guidance(smallerRun(), choice.convergence()), fingerprints.of(request.world()));
    } catch (ProgramFails failure) {
      return Chosen.ended(JobStatus.FAILED, failure.status, String.valueOf(failure.getMessage()));
    } catch (Unpredictable why) {
      return Chosen.ended(
          JobStatus.UNPREDICTABLE,
          1,
          "a sample of the ranks cannot predict this job. "
              + why.getMessage()
              + (shortage.isEmpty()
                  ? " With --ranks all, every rank runs."
                  : " A sample was tried since "
                      + shortage
                      + ". A smaller job, or more hosts, can run with --ranks all."));
    }
    int executed = prediction.record().circumstances().executed();
    findings.warn(
        String.format(
            Locale.ROOT,
            "%,d of the %,d ranks were run, each alone on invented data%s. The times are predicted"
                + " as if the others were like them. The program's numerical output is not real, so"
                + " none of its files is written. What rank 0 printed is in %s.",
            executed,
            request.world().ranks(),
            shortage.isEmpty() ? "" : ", since " + shortage,
            writeOutput(prediction.output())));
    prediction.warnings().forEach(findings::warn);
    choice
        .valuesFrom()
        .ifPresent(
            file ->
                findings.warn(
                    "the reductions had the results of "
                        + file.getFileName()
                        + ", so loops took as many passes as in that run."));
    ReplayProgram program = new ReplayProgram(prediction.record(), !choice.allSteps());
    cache(program, request, key);
    writeRecord(program, launches);
    return replay(
        request,
        program,
        executed,
        executed + " executed as a sample, the others inferred: " + prediction.method());
  }

  private Optional<LaunchRecord> smallerRun() {
    return choice
        .valuesFrom()
        .map(
            file ->
                Files.exists(RecordFiles.ofLaunch(file, launches))
                    ? RecordFiles.ofLaunch(file, launches)
                    : file)
        .map(file -> RecordFormat.read(file).record());
  }

  /**
   * The text goes to a file of its own, so that it can neither replace results nor pass for them.
   * Returns that file's name.
   */
  private String writeOutput(String text) {
    String name =
        files.name()
            + "."
            + files.id()
            + ".sampled"
            + (launches == 1 ? "" : "-" + launches)
            + ".txt";
    AtomicFile.write(
        files.directory().resolve(ByteText.path(name)),
        out ->
            out.write(
                "NOT RESULTS: rank 0 printed this while it ran alone, on invented data and with no"
                    + " time for its messages.\n\n"
                    + text));
    return name;
  }

  private Chosen replay(LaunchRequest request, ReplayProgram program, int executed, String method) {
    int ranks = request.world().ranks();
    program
        .shortcuts()
        .ifPresent(text -> findings.warn(text + ". Run with --steps all to simulate everything."));
    run.totals().add(new RankCount(ranks, executed, method));
    run.simulation()
        .stage(String.format(Locale.ROOT, "replaying %,d ranks", ranks), program::fractionDone);
    Executable replaying = Executable.of(program);
    keepForTrials(relaunches -> relaunches.add(request.running(_ -> replaying)));
    return new Chosen(
        Optional.of(
            request.running(old -> old.file().map(replaying::loadedFrom).orElse(replaying))),
        false,
        termination -> {
          run.simulation().stage("", () -> Double.NaN);
          return termination.message().contains(ReplayProgram.MISFIT)
              ? new Termination(
                  JobStatus.UNPREDICTABLE,
                  1,
                  "the recorded calls do not fit together here: " + termination.message())
              : termination;
        });
  }
}
