package org.fujizuka.mpi;

import java.util.ServiceLoader;

/**
 * Loads the services once. They are constants, so a call through one costs nothing once compiled.
 */
final class Providers {
  static final DataProvider DATA = load(DataProvider.class);
  static final MpiProvider MPI = load(MpiProvider.class);

  private Providers() {}

  private static <T> T load(Class<T> service) {
    return ServiceLoader.load(service, service.getClassLoader())
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "META-INF/services/"
                        + service.getName()
                        + " is missing. Keep the service files of fujizuka-mpi when you repackage"
                        + " it"));
  }
}
