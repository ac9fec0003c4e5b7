package org.fujizuka.tools.search;

import java.time.Duration;
import java.util.Optional;
import java.util.Timer;
import java.util.TimerTask;
import org.fujizuka.cluster.Emulator;
import org.fujizuka.cluster.Result;
import org.fujizuka.cluster.RunListener;
import org.fujizuka.cluster.Submission;
import org.fujizuka.runtime.submission.JobSpec;
import org.fujizuka.runtime.submission.RecordCache;
import org.fujizuka.tools.internal.RepeatedRuns;
import org.jspecify.annotations.Nullable;

/**
 * Runs one job again and again, and breaks off a run that passes a limit, as one with a bad
 * algorithm would by far. That needs a new emulator, so this opens its own.
 */
public final class LimitedRuns implements AutoCloseable {
  /** No change gains that takes so many times the messages. */
  private static final long MOST_TIMES_THE_MESSAGES = 16;

  private static final long SPARE_MESSAGES = 100_000;

  private final Submission submission;
  private final RunListener listener;
  private final RecordCache records = new RecordCache();
  private final Timer timer = new Timer("fujizuka-budget", true);
  private Emulator emulator;
  private long mostMessages = Long.MAX_VALUE;

  /** The thread of the run that is under way. */
  private @Nullable Thread running;

  private boolean brokenOff;

  /** The listener gets the progress and the results, but no findings. */
  public LimitedRuns(Submission submission, RunListener listener) {
    this.submission = submission;
    this.listener = listener;
    emulator = Emulator.open(submission.scenario());
  }

  /** Limits the later runs by the messages of the job as it is. */
  public void limitBy(long messages) {
    mostMessages = MOST_TIMES_THE_MESSAGES * messages + SPARE_MESSAGES;
  }

  /** Empty if it has passed a limit. If it {@code replays}, a native launch runs only once. */
  public Optional<Result> run(JobSpec job, boolean replays, Optional<Duration> mostTime) {
    RepeatedRuns runs = new RepeatedRuns(submission, emulator, new Watch(), records);
    TimerTask alarm =
        new TimerTask() {
          @Override
          public void run() {
            breakOff();
          }
        };
    begin();
    mostTime.ifPresent(time -> timer.schedule(alarm, Math.max(0, time.toMillis())));
    Result result = null;
    try {
      result = replays ? runs.replay(job) : runs.run(job);
    } catch (RuntimeException failed) {
      // An interrupt may show as any failure, such as that of a file that it has closed.
      if (!end()) {
        throw failed;
      }
    } finally {
      alarm.cancel();
    }
    if (end()) {
      // The interrupt was our own, and must not reach the next run.
      Thread.interrupted();
      emulator.close();
      emulator = Emulator.open(submission.scenario());
      return Optional.empty();
    }
    return Optional.ofNullable(result).filter(whole -> whole.messages() <= mostMessages);
  }

  private synchronized void begin() {
    running = Thread.currentThread();
    brokenOff = false;
  }

  private synchronized void breakOff() {
    if (running != null && !brokenOff) {
      brokenOff = true;
      running.interrupt();
    }
  }

  /** Returns whether the run was broken off. */
  private synchronized boolean end() {
    running = null;
    return brokenOff;
  }

  @Override
  public void close() {
    timer.cancel();
    emulator.close();
  }

  private final class Watch implements RunListener {
    @Override
    public void onProgress(double virtualSeconds, long messages) {
      listener.onProgress(virtualSeconds, messages);
      if (messages > mostMessages) {
        breakOff();
      }
    }

    @Override
    public void onStage(String text, double fractionDone) {
      listener.onStage(text, fractionDone);
    }

    @Override
    public void onWorkerNews(String line) {
      listener.onWorkerNews(line);
    }

    @Override
    public void onShutdown() {
      listener.onShutdown();
    }

    @Override
    public void onResult(Result result) {
      listener.onResult(result);
    }
  }
}
