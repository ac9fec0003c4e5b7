package org.fujizuka.cluster;

import java.util.Locale;
import org.fujizuka.jobs.Findings;

/** Something that a user should know about a job. */
public final class Finding {
  /** How bad a finding is. */
  public enum Severity {
    /** The job was not run. */
    REFUSAL,
    /** The job ran and did not complete. */
    ERROR,
    WARNING
  }

  private final Severity severity;
  private final String message;

  Finding(Findings.Entry entry) {
    severity = Severity.valueOf(entry.severity().name());
    message = entry.message();
  }

  public Severity severity() {
    return severity;
  }

  public String message() {
    return message;
  }

  @Override
  public String toString() {
    return severity.name().toLowerCase(Locale.ROOT) + ": " + message;
  }
}
