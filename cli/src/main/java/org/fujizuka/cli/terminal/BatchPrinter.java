package org.fujizuka.cli.terminal;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.fujizuka.cluster.ClusterException;
import org.fujizuka.cluster.Finding;
import org.fujizuka.cluster.Result;
import org.fujizuka.cluster.Submission;

/** Runs a command's jobs together, and shows them on the terminal. */
public final class BatchPrinter extends TerminalListener {
  private final boolean showsFindings;
  private final Consumer<Result> summary;
  private final List<Result> results = new ArrayList<>();

  public BatchPrinter(boolean showsFindings, Consumer<Result> summary) {
    this.showsFindings = showsFindings;
    this.summary = summary;
  }

  /** Returns the results even if the workers have failed, which their findings then say. */
  public List<Result> run(List<Submission> jobs) {
    try {
      return onEmulator(jobs.getFirst(), emulator -> emulator.run(jobs, this));
    } catch (ClusterException fault) {
      if (results.isEmpty()) {
        throw fault;
      }
      return results;
    }
  }

  @Override
  public void onFinding(String jobName, Finding finding) {
    if (showsFindings) {
      super.onFinding(jobName, finding);
    }
  }

  @Override
  public void onResult(Result result) {
    super.onResult(result);
    results.add(result);
    summary.accept(result);
  }
}
