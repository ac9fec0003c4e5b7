package org.fujizuka.cluster.submitter;

import java.time.Duration;
import org.fujizuka.cluster.connection.ListenSettings;

/**
 * What a submitter asks of a cluster.
 *
 * @param retries how often a launch may start again after a worker is lost
 * @param patience how long to wait for enough free workers
 * @param listening where the workers reach the submitter
 */
public record WorkerRequest(int workers, int retries, Duration patience, ListenSettings listening) {
  public static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final int MAX_WORKERS = 1024;

  public WorkerRequest {
    if (workers < 1 || workers > MAX_WORKERS) {
      throw new IllegalArgumentException(
          "the number of workers must be from 1 to " + MAX_WORKERS + ", not " + workers);
    } else if (retries < 0) {
      throw new IllegalArgumentException("the number of retries must be 0 or more, not " + retries);
    } else if (!patience.isPositive()) {
      throw new IllegalArgumentException("the wait for workers must be longer than 0 s");
    }
  }

  /** Asks for a number of workers, with the default of every other setting. */
  public static WorkerRequest of(int workers) {
    return new WorkerRequest(workers, 0, PATIENCE, new ListenSettings(null, 0, null, false));
  }
}
