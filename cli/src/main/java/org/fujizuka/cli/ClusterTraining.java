package org.fujizuka.cli;

import org.fujizuka.cluster.connection.HostPort;

/**
 * Runs a script on two workers inside this JVM, so that one start-up cache has all their classes.
 */
public final class ClusterTraining {
  private ClusterTraining() {}

  public static void main(String[] arguments) {
    HostPort seed = HostPort.freeOnLoopback();
    for (int port : new int[] {seed.port(), 0}) {
      Thread.ofPlatform()
          .daemon()
          .start(
              () ->
                  Main.commandLine()
                      .execute(
                          "worker", "--port", Integer.toString(port), "--seed", seed.toString()));
    }
    Main.main(
        new String[] {
          "run",
          "--json",
          "result.json",
          "--cluster",
          seed.toString(),
          "--workers",
          "2",
          "-L",
          "node=2x3x2:torus",
          arguments[0]
        });
  }
}
