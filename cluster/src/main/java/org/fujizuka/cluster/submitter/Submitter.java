package org.fujizuka.cluster.submitter;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.ConfigFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.fujizuka.actors.Layout;
import org.fujizuka.cluster.connection.HostPort;
import org.fujizuka.cluster.connection.Messenger;
import org.fujizuka.config.Machine;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.config.torus.Block;
import org.fujizuka.protocol.run.Halt;
import org.fujizuka.protocol.run.HostMessage;
import org.fujizuka.protocol.run.Outage;
import org.fujizuka.protocol.run.RunMessage;
import org.fujizuka.runtime.hosts.HostCapacity;
import org.fujizuka.runtime.hosts.HostFailure;
import org.fujizuka.runtime.hosts.Hosts;
import org.fujizuka.runtime.hosts.Interrupts;
import org.fujizuka.runtime.hosts.Parallelism;
import org.fujizuka.runtime.hosts.ProgressListener;
import org.fujizuka.runtime.hosts.SimulationStep;
import org.fujizuka.runtime.hosts.WorkerLost;
import org.jspecify.annotations.Nullable;

/**
 * Runs a job's launches on hired workers. It is no member of their cluster, so it costs them no
 * gossip to come and go, and its death blocks nothing.
 */
public final class Submitter implements Hosts {
  private final WorkerRequest hiring;
  private final Parallelism parallelism;
  private final Consumer<String> warnings;
  private final Messenger switchboard;
  private final WorkerFinder recruiter;
  private final LaunchDisks disks;
  private volatile WorkerFinder.@Nullable Reservation crew;
  private @Nullable SubmitterPeriod period;
  private int retries;
  private volatile boolean closed;

  public Submitter(
      List<HostPort> contacts,
      WorkerRequest hiring,
      Parallelism parallelism,
      Consumer<String> warnings) {
    this.hiring = hiring;
    this.parallelism = parallelism;
    this.warnings = warnings;
    disks = new LaunchDisks(hiring.retries() > 0);
    InetAddress standard =
        hiring.listening().host() == null
            ? addressTowards(contacts)
            : InetAddress.getLoopbackAddress();
    switchboard =
        new Messenger(
            hiring.listening(), hiring.listening().address(standard), ConfigFactory.empty());
    recruiter = new WorkerFinder(switchboard, contacts);
  }

  /** Workers connect back, so it is the address by which this host reaches them. */
  private static InetAddress addressTowards(List<HostPort> contacts) {
    InetAddress worker =
        contacts.stream()
            .flatMap(contact -> contact.addresses().stream())
            .findFirst()
            .orElseThrow(
                () ->
                    new BadInput(
                        "the host '"
                            + contacts.getFirst().host()
                            + "' is not known. Give a worker's name or address."));
    if (worker.isLoopbackAddress()) {
      return InetAddress.getLoopbackAddress();
    }
    // Connecting a datagram socket only looks up the route.
    try (DatagramSocket socket = new DatagramSocket(null)) {
      socket.connect(new InetSocketAddress(worker, contacts.getFirst().port()));
      return socket.getLocalAddress();
    } catch (IOException | UncheckedIOException e) {
      throw new BadInput(
          "this host has no route to "
              + worker.getHostAddress()
              + ". Check the address and the network.");
    }
  }

  @Override
  public void awaitReady(Consumer<String> waiting) {
    reserve(waiting, () -> {});
  }

  /**
   * Waits for free workers and reserves them, unless that has been done.
   *
   * @param check is run between the attempts, and may throw to give up
   */
  public void reserve(Consumer<String> waiting, Runnable check) {
    try {
      if (crew == null) {
        crew = recruiter.reserve(hiring, waiting, check);
      }
    } catch (InterruptedException e) {
      throw Interrupts.cancellation();
    } finally {
      if (crew == null) {
        close();
      }
    }
  }

  /** Says that a worker is known to have died, which spares the wait for its silence. */
  public void workerDied(String address, String how) {
    WorkerFinder.Reservation current = crew;
    if (current != null && current.addresses().contains(address)) {
      current.party().close(address + " " + how);
    }
  }

  @Override
  public List<Long> heapBytes() {
    return requireNonNull(crew).workers().stream().map(HostMessage.Offer::heapBytes).toList();
  }

  @Override
  public List<HostCapacity> capacities() {
    return requireNonNull(crew).rooms();
  }

  @Override
  public void beginPeriod(Machine machine, Block block, List<Outage> outages, int ranks) {
    WorkerFinder.Reservation current = requireNonNull(crew);
    int cores = current.workers().stream().mapToInt(HostMessage.Offer::threads).min().orElseThrow();
    Parallelism chosen = parallelism.resolve(ranks, current.workers().size(), cores);
    int partitions = Layout.of(block, chosen.partitions()).partitions();
    List<String> used = current.addresses().stream().limit(partitions).toList();
    period =
        new SubmitterPeriod(
            current.party(),
            used,
            new RunMessage.Start(
                machine.text(),
                block.extents(),
                List.copyOf(outages),
                partitions,
                used.size(),
                chosen.threads()),
            disks);
  }

  @Override
  public Halt step(SimulationStep change, ProgressListener progress) {
    try {
      return requireNonNull(period).step(change, progress, warnings);
    } catch (InterruptedException e) {
      throw Interrupts.cancellation();
    }
  }

  @Override
  public void recover(WorkerLost lost) {
    String fault = "the run was broken off: " + lost.getMessage() + ".";
    if (closed) {
      throw new CancellationException("the hosts were closed");
    } else if (retries++ == hiring.retries()) {
      throw new HostFailure(
          fault
              + (hiring.retries() == 0
                  ? " With --retries N it would start again on the workers that remain."
                  : " No retries are left."));
    }
    try {
      crew =
          recruiter
              .reserveAgain(requireNonNull(crew), hiring)
              .orElseThrow(() -> new HostFailure(fault + " No worker is free to start it again."));
    } catch (InterruptedException e) {
      throw Interrupts.cancellation();
    }
    disks.rewind();
    warnings.accept(fault + " This mpiexec starts again on " + heapBytes().size() + " worker(s).");
  }

  @Override
  public void close() {
    if (!closed) {
      recruiter
          .party()
          .ifPresent(
              party -> {
                party.close("");
                party.awaitOthersClosed();
              });
    }
    closeAtOnce();
  }

  /** Closes without waiting for the workers to answer, which suits workers that have ended. */
  public void closeAtOnce() {
    closed = true;
    recruiter.party().ifPresent(party -> party.close(""));
    switchboard.close();
    disks.close();
  }
}
