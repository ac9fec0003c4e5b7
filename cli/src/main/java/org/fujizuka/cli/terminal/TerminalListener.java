package org.fujizuka.cli.terminal;

import java.util.function.Function;
import org.fujizuka.cluster.Emulator;
import org.fujizuka.cluster.Finding;
import org.fujizuka.cluster.Result;
import org.fujizuka.cluster.RunListener;
import org.fujizuka.cluster.Submission;

/** Shows findings and progress on the terminal while jobs run. */
public class TerminalListener implements RunListener {
  private ProgressLine progress = new ProgressLine();

  /** Opens a job's hosts for a command's runs. */
  public <T> T onEmulator(Submission job, Function<Emulator, T> tool) {
    Emulator emulator = Emulator.open(job.scenario());
    try {
      return tool.apply(emulator);
    } finally {
      clearProgress();
      emulator.closeBeforeExit();
    }
  }

  @Override
  public void onFinding(String jobName, Finding finding) {
    clearProgress();
    Terminal.show(jobName, finding);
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
  }

  private void clearProgress() {
    progress.close();
    progress = new ProgressLine();
  }
}
