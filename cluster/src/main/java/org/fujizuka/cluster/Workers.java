package org.fujizuka.cluster;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.fujizuka.cluster.connection.HostPort;
import org.fujizuka.cluster.connection.ListenSettings;
import org.fujizuka.cluster.hosts.HostSettings;
import org.fujizuka.cluster.submitter.WorkerRequest;
import org.fujizuka.runtime.hosts.Parallelism;

/**
 * The worker JVMs that a {@link Scenario} runs on: those of a running cluster, or local ones that
 * are started for the run. Immutable; each setting returns a new value.
 *
 * {@snippet :
 * Scenario.onNodes("48x69x48").workers(Workers.at("127.0.0.1:17355", 3).retries(1));
 * Scenario.onNodes("24x23x24").workers(Workers.local(2));
 * }
 */
public final class Workers {
  /** Empty for local workers. */
  private final List<HostPort> contacts;

  private final WorkerRequest request;

  private Workers(List<HostPort> contacts, WorkerRequest request) {
    this.contacts = contacts;
    this.request = request;
    // Settings that do not go together are refused at the call that gives them.
    var _ = settings(new Parallelism(0, 0));
  }

  /** A number of workers of the cluster that has a member at {@code HOST:PORT[,HOST:PORT...]}. */
  public static Workers at(String contacts, int count) {
    return new Workers(HostPort.list(contacts), WorkerRequest.of(count));
  }

  /**
   * From 1 to 64 worker JVMs on loopback, which start and end with the run. They get this JVM's
   * class path and options, but not its agents or its debugger. Each has this JVM's {@code -Xmx};
   * without one, they share three quarters of the memory. They refuse {@link #insecure} and {@link
   * #listenOn(String, int)}.
   */
  public static Workers local(int count) {
    return new Workers(List.of(), WorkerRequest.of(count));
  }

  /** Uses the certificates in a directory that {@code fujizuka certificates} made. */
  public Workers tls(Path directory) {
    ListenSettings old = request.listening();
    return with(new ListenSettings(old.host(), old.port(), directory, old.insecure()));
  }

  /** Uses no TLS, for workers that were given {@code --insecure}. */
  public Workers insecure() {
    ListenSettings old = request.listening();
    return with(new ListenSettings(old.host(), old.port(), old.tls(), true));
  }

  /** Where the workers reach this JVM, instead of a free port on the address that leads to them. */
  public Workers listenOn(String host, int port) {
    ListenSettings old = request.listening();
    return with(new ListenSettings(host, port, old.tls(), old.insecure()));
  }

  /** The port on which the workers reach this JVM, instead of a free one. */
  public Workers listenOn(int port) {
    ListenSettings old = request.listening();
    return with(new ListenSettings(old.host(), port, old.tls(), old.insecure()));
  }

  /** How often to start again, on the workers that remain, after one is lost. Default: never. */
  public Workers retries(int retries) {
    return new Workers(
        contacts,
        new WorkerRequest(request.workers(), retries, request.patience(), request.listening()));
  }

  /** How long to wait for enough free workers. Default: two minutes. */
  public Workers waitAtMost(Duration patience) {
    return new Workers(
        contacts,
        new WorkerRequest(request.workers(), request.retries(), patience, request.listening()));
  }

  private Workers with(ListenSettings listening) {
    return new Workers(
        contacts,
        new WorkerRequest(request.workers(), request.retries(), request.patience(), listening));
  }

  HostSettings settings(Parallelism parallelism) {
    return contacts.isEmpty()
        ? new HostSettings.OnLocalWorkers(parallelism, request)
        : new HostSettings.OnCluster(parallelism, contacts, request);
  }
}
