package org.fujizuka.cluster;

import java.util.Locale;
import org.fujizuka.jobs.input.Findings;

/** Something that a user should know about a job. */
public final class Finding {
  /** How bad a finding is. */
  public enum Severity {
    /** The job was not run. */
    REFUSAL,
    /** The job ran and did not complete, or a check has found that it would fail. */
    ERROR,
    WARNING
  }

  private final Severity severity;
  private final int line;
  private final String message;

  Finding(Findings.Entry entry) {
    severity = Severity.valueOf(entry.severity().name());
    line = entry.line();
    message = entry.message();
  }

  public Severity severity() {
    return severity;
  }

  /** The line of the job's script that it is about, or 0. */
  public int line() {
    return line;
  }

  public String message() {
    return message;
  }

  @Override
  public String toString() {
    return severity.name().toLowerCase(Locale.ROOT) + ": " + message;
  }
}
