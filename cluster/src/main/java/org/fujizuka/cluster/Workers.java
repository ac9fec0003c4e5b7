package org.fujizuka.cluster;

import java.nio.file.Path;
import java.time.Duration;
import org.fujizuka.cluster.remote.Hiring;
import org.fujizuka.cluster.remote.HostPort;
import org.fujizuka.cluster.remote.Listener;

/**
 * Running {@code fujizuka worker}s for a {@link Scenario} to use. Immutable; each setting returns a
 * new value.
 *
 * {@snippet :
 * Scenario.onNodes("48x69x48").workers(Workers.at("127.0.0.1:17355", 3).retries(1));
 * }
 */
public final class Workers {
  private final Hiring hiring;

  private Workers(Hiring hiring) {
    this.hiring = hiring;
  }

  /** So many workers of the cluster that has one at {@code HOST:PORT[,HOST:PORT...]}. */
  public static Workers at(String contacts, int count) {
    return new Workers(
        new Hiring(
            HostPort.list(contacts),
            count,
            0,
            Hiring.PATIENCE,
            new Listener(null, 0, null, false)));
  }

  /** The directory that {@code fujizuka certificates} made. */
  public Workers tls(Path directory) {
    return with(
        new Listener(listener().host(), listener().port(), directory, listener().insecure()));
  }

  /** Uses no TLS, for workers that were given {@code --insecure}. */
  public Workers insecure() {
    return with(new Listener(listener().host(), listener().port(), listener().tls(), true));
  }

  /** Where the workers reach this JVM, instead of a free port on the address that leads to them. */
  public Workers listenOn(String host, int port) {
    return with(new Listener(host, port, listener().tls(), listener().insecure()));
  }

  /** How often to start again, on the workers that remain, after one is lost. Default: never. */
  public Workers retries(int retries) {
    return new Workers(
        new Hiring(hiring.contacts(), hiring.workers(), retries, hiring.patience(), listener()));
  }

  /** How long to wait for enough free workers. Default: two minutes. */
  public Workers waitAtMost(Duration patience) {
    return new Workers(
        new Hiring(hiring.contacts(), hiring.workers(), hiring.retries(), patience, listener()));
  }

  private Listener listener() {
    return hiring.listener();
  }

  private Workers with(Listener listener) {
    return new Workers(
        new Hiring(
            hiring.contacts(), hiring.workers(), hiring.retries(), hiring.patience(), listener));
  }

  Hiring hiring() {
    return hiring;
  }
}
