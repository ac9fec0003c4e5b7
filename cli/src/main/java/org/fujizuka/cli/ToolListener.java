package org.fujizuka.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntSupplier;
import org.fujizuka.cluster.ClusterException;
import org.fujizuka.cluster.Emulator;
import org.fujizuka.cluster.Finding;
import org.fujizuka.cluster.Result;
import org.fujizuka.cluster.RunListener;
import org.fujizuka.cluster.Submission;
import org.fujizuka.config.input.BadInput;

/** Shows the runs of {@code compare} or {@code map} on the terminal as they go. */
class ToolListener implements RunListener {
  private final List<String> refusals = new ArrayList<>();
  private ProgressLine progress = new ProgressLine();
  private int runs;

  /** Returns the command's exit status. What a finding has said already is not said again. */
  int exitStatusOf(IntSupplier command) {
    try {
      return command.getAsInt();
    } catch (BadInput | IllegalArgumentException refusal) {
      if (runs > 0 || !refusals.contains(refusal.getMessage())) {
        throw refusal;
      }
      return Main.REFUSED;
    } catch (ClusterException fault) {
      if (runs == 0) {
        throw fault;
      }
      onWorkersFailed(runs);
      return Main.EMULATOR_FAILED;
    }
  }

  <T> T onEmulator(Submission job, Function<Emulator, T> tool) {
    Emulator emulator = Emulator.open(job.scenario());
    try {
      return tool.apply(emulator);
    } finally {
      clearProgress();
      emulator.closeBeforeExit();
    }
  }

  /** Called when the workers have failed in a run, counted from 1. */
  void onWorkersFailed(int run) {}

  @Override
  public void onFinding(String jobName, Finding finding) {
    clearProgress();
    Terminal.show(jobName, finding);
    if (finding.severity() == Finding.Severity.REFUSAL) {
      refusals.add(finding.message());
    }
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
    clearProgress();
    runs++;
  }

  private void clearProgress() {
    progress.close();
    progress = new ProgressLine();
  }
}
