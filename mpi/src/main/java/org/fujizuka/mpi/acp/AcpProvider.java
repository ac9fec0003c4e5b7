package org.fujizuka.mpi.acp;

import java.util.OptionalInt;

/** The service through which {@link Acp#init} reaches the library. Programs do not use it. */
public interface AcpProvider {
  /** Runs {@code acp_init} for the calling rank. */
  Acp initAcp(OptionalInt starterBytes);
}
