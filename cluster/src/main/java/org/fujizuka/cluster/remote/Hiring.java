package org.fujizuka.cluster.remote;

import java.time.Duration;
import java.util.List;

/**
 * What a submitter wants of a cluster.
 *
 * @param contacts any workers of it
 * @param patience how long to wait for enough free workers
 */
public record Hiring(
    List<HostPort> contacts, int workers, int retries, Duration patience, Listener listener) {
  public static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final int MAX_WORKERS = 1024;

  public Hiring {
    if (workers < 1 || workers > MAX_WORKERS) {
      throw new IllegalArgumentException(
          "the number of workers must be from 1 to " + MAX_WORKERS + ", not " + workers);
    } else if (retries < 0) {
      throw new IllegalArgumentException("the number of retries must be 0 or more, not " + retries);
    } else if (!patience.isPositive()) {
      throw new IllegalArgumentException("the wait for workers must be longer than 0 s");
    }
  }
}
