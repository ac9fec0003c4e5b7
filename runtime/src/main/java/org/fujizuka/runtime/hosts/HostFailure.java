package org.fujizuka.runtime.hosts;

import static java.util.Objects.requireNonNull;

/** The hosts could not be reserved, or failed during the run. The job then has no result. */
public class HostFailure extends RuntimeException {
  public HostFailure(String message) {
    super(message);
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
