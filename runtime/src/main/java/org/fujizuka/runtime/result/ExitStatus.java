package org.fujizuka.runtime.result;

/** The exit statuses of a command beyond 0, for success, and 1, for a job that has failed. */
public final class ExitStatus {
  /** The job or the command line was refused. */
  public static final int REFUSED = 2;

  /** The emulator or its workers failed, so the job has no true outcome. */
  public static final int EMULATOR_FAILED = 3;

  private ExitStatus() {}
}
