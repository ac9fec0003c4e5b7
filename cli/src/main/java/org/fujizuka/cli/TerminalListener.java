package org.fujizuka.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.fujizuka.cluster.ClusterException;
import org.fujizuka.cluster.Emulator;
import org.fujizuka.cluster.Finding;
import org.fujizuka.cluster.Result;
import org.fujizuka.cluster.RunListener;
import org.fujizuka.cluster.Submission;

/** Shows a run on the terminal as it goes, and keeps its results. */
public final class TerminalListener implements RunListener, AutoCloseable {
  private final BiConsumer<String, Finding> findings;
  private final Consumer<Result> summary;
  private final List<Result> results = new ArrayList<>();
  private ProgressLine progress = new ProgressLine();

  TerminalListener(BiConsumer<String, Finding> findings, Consumer<Result> summary) {
    this.findings = findings;
    this.summary = summary;
  }

  /** Returns the results even if the workers have failed, which their findings then say. */
  List<Result> run(List<Submission> jobs) {
    Emulator emulator = Emulator.open(jobs.getFirst().scenario());
    try {
      var _ = emulator.run(jobs, this);
    } catch (ClusterException fault) {
      if (results.isEmpty()) {
        throw fault;
      }
    } finally {
      close();
      emulator.closeBeforeExit();
    }
    return results;
  }

  @Override
  public void onFinding(String jobName, Finding finding) {
    close();
    findings.accept(jobName, finding);
  }

  @Override
  public void onProgress(double virtualSeconds, long messages) {
    progress.update(virtualSeconds, messages);
  }

  @Override
  public void onWorkerNews(String line) {
    Terminal.complain(line);
  }

  @Override
  public void onInteractiveMessage(String line) {
    Terminal.say(line);
    System.out.flush();
  }

  @Override
  public void onResult(Result result) {
    close();
    results.add(result);
    summary.accept(result);
  }

  /** Takes the progress bar off the terminal. */
  @Override
  public void close() {
    progress.close();
    progress = new ProgressLine();
  }
}
