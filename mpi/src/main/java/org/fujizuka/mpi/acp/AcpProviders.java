package org.fujizuka.mpi.acp;

import java.util.ServiceLoader;

/** Loads the {@link AcpProvider} once. */
final class AcpProviders {
  static final AcpProvider ACP =
      ServiceLoader.load(AcpProvider.class, AcpProvider.class.getClassLoader())
          .findFirst()
          .orElseThrow();

  private AcpProviders() {}
}
