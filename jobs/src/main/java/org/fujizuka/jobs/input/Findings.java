package org.fujizuka.jobs.input;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.fujizuka.config.input.BadInput;

/** The warnings, errors and refusals about a job, in order and without repeats. */
public final class Findings {
  /** How bad a finding is. */
  public enum Severity {
    /** The job is not run. */
    REFUSAL,
    /** The job is accepted and fails. */
    ERROR,
    WARNING
  }

  /** One finding. Its line is the job script's, or 0. */
  public record Entry(Severity severity, int line, String message) {}

  private final Set<Entry> entries = new LinkedHashSet<>();

  public void warn(int line, String message) {
    entries.add(new Entry(Severity.WARNING, line, message));
  }

  public void warn(String message) {
    warn(0, message);
  }

  public void error(String message) {
    error(0, message);
  }

  public void error(int line, String message) {
    entries.add(new Entry(Severity.ERROR, line, message));
  }

  public void refuse(BadInput cause) {
    entries.add(new Entry(Severity.REFUSAL, cause.line(), cause.getMessage()));
  }

  public List<Entry> entries() {
    return List.copyOf(entries);
  }
}
