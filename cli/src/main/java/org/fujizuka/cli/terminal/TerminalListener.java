package org.fujizuka.cli.terminal;

import java.util.function.Function;
import org.fujizuka.cluster.Emulator;
import org.fujizuka.cluster.Finding;
import org.fujizuka.cluster.Result;
import org.fujizuka.cluster.RunListener;
import org.fujizuka.cluster.Submission;
import org.jspecify.annotations.Nullable;

/** Shows findings and progress on the terminal while jobs run. */
public class TerminalListener implements RunListener {
  /** Null between runs. */
  private volatile @Nullable ProgressDisplay display;

  /** Opens a job's hosts for a command's runs. */
  public <T> T onEmulator(Submission job, Function<Emulator, T> tool) {
    Emulator emulator = Emulator.open(job.scenario());
    try {
      return tool.apply(emulator);
    } finally {
      endDisplay();
      emulator.closeBeforeExit();
    }
  }

  @Override
  public void onFinding(String jobName, Finding finding) {
    print(() -> Terminal.show(jobName, finding));
  }

  @Override
  public void onProgress(double virtualSeconds, long messages) {
    display().progress.update(virtualSeconds, messages);
  }

  @Override
  public void onStage(String text, double fractionDone) {
    display().progress.stage(text, fractionDone);
  }

  @Override
  public void onForecast(String line) {
    print(() -> Terminal.complain(line));
  }

  @Override
  public void onTimeLimit(double virtualSeconds) {
    display().progress.limit(virtualSeconds);
  }

  @Override
  public void onWorkerNews(String line) {
    print(() -> Terminal.complain(line));
  }

  @Override
  public void onInteractiveMessage(String line) {
    display().shareWithJob();
    Terminal.say(line);
    System.out.flush();
  }

  @Override
  public void onResult(Result result) {
    endDisplay();
  }

  @Override
  public void onShutdown() {
    ProgressDisplay shown = display;
    if (shown != null) {
      shown.close();
      Terminal.complain("the run had reached " + shown.progress.reached() + ".");
    }
  }

  private ProgressDisplay display() {
    ProgressDisplay shown = display;
    if (shown == null) {
      shown = new ProgressDisplay();
      display = shown;
    }
    return shown;
  }

  private void print(Runnable lines) {
    ProgressDisplay shown = display;
    if (shown == null) {
      lines.run();
    } else {
      shown.around(lines);
    }
  }

  /** Takes the line of progress away, as a run that has no result must. */
  public void endDisplay() {
    ProgressDisplay shown = display;
    display = null;
    if (shown != null) {
      shown.close();
    }
  }
}
