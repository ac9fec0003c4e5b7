package org.fujizuka.cluster;

import static java.util.Objects.requireNonNull;

/**
 * The {@link Workers} could not be reserved, or did not carry the run to its end. It has no result.
 */
public class ClusterException extends RuntimeException {
  public ClusterException(String message) {
    super(message);
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
