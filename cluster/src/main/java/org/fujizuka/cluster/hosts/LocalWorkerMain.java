package org.fujizuka.cluster.hosts;

import java.io.InputStream;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import org.fujizuka.cluster.connection.HostPort;
import org.fujizuka.cluster.connection.ListenSettings;
import org.fujizuka.cluster.worker.Worker;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.files.Scratch;
import org.fujizuka.runtime.engine.Monitor;
import org.jspecify.annotations.Nullable;

/** The main class of a worker that {@link LocalWorkers} starts. */
public final class LocalWorkerMain {
  private static final int REFUSED = 2;
  private static final int FAILED = 3;

  private LocalWorkerMain() {}

  /** What {@link #main} takes. Port 0 is any that is free. */
  static List<String> arguments(HostPort seed, int port, int threads, @Nullable Path tls) {
    return List.of(
        seed.toString(),
        Integer.toString(port),
        Integer.toString(threads),
        tls == null ? "" : tls.toString());
  }

  public static void main(String[] arguments) {
    // The standard input is the pipe from the parent, which ranks must not read.
    System.setIn(InputStream.nullInputStream());
    Worker.haltAtEndOfInput();
    int status = FAILED;
    try {
      Path tls = arguments[3].isEmpty() ? null : Path.of(arguments[3]);
      Worker worker =
          new Worker(
              new ListenSettings(null, Integer.parseInt(arguments[1]), tls, false),
              InetAddress.getLoopbackAddress(),
              new Worker.Seeds(HostPort.list(arguments[0])),
              Integer.parseInt(arguments[2]),
              Monitor.NONE,
              System.out::println);
      Runtime.getRuntime().addShutdownHook(new Thread(worker::leave));
      System.err.println("fujizuka: " + worker.awaitEnd());
    } catch (BadInput refusal) {
      System.err.println("fujizuka: " + refusal.getMessage());
      status = REFUSED;
    } catch (Throwable fault) {
      fault.printStackTrace(System.err);
    }
    Scratch.removeAll();
    Runtime.getRuntime().halt(status);
  }
}
