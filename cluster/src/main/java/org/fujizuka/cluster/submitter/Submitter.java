package org.fujizuka.cluster.submitter;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.ConfigFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.fujizuka.cluster.connection.HostPort;
import org.fujizuka.cluster.connection.Messenger;
import org.fujizuka.config.Machine;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.config.torus.Block;
import org.fujizuka.protocol.run.Halt;
import org.fujizuka.protocol.run.HostMessage;
import org.fujizuka.protocol.run.Outage;
import org.fujizuka.protocol.run.RunMessage;
import org.fujizuka.runtime.hosts.Demand;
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
 * Runs a job's launches on reserved workers. It is not a member of their cluster, so the cluster
 * need not agree on its coming and going, and its death blocks nothing.
 */
public final class Submitter implements Hosts {
  private final WorkerRequest request;
  private final Parallelism parallelism;
  private final Consumer<String> warnings;
  private final Messenger messenger;
  private final WorkerFinder finder;
  private final LaunchDisks disks;
  private volatile WorkerFinder.@Nullable Reservation reservation;
  private @Nullable SubmitterPeriod period;
  private List<Double> shares = List.of();
  private int periods;
  private int retries;
  private volatile boolean closed;

  public Submitter(
      List<HostPort> contacts,
      WorkerRequest request,
      Parallelism parallelism,
      Consumer<String> warnings) {
    this.request = request;
    this.parallelism = parallelism;
    this.warnings = warnings;
    disks = new LaunchDisks(request.retries() > 0);
    InetAddress standard =
        request.listening().host() == null
            ? addressTowards(contacts)
            : InetAddress.getLoopbackAddress();
    messenger =
        new Messenger(
            request.listening(), request.listening().address(standard), ConfigFactory.empty());
    finder = new WorkerFinder(messenger, contacts);
  }

  /** This host's address on the route to the workers. They connect back to it. */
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
      if (reservation == null) {
        reservation = finder.reserve(request, waiting, check);
      }
    } catch (InterruptedException e) {
      throw Interrupts.cancellation();
    } finally {
      if (reservation == null) {
        close();
      }
    }
  }

  /** Ends the run at once because a worker is known to have died, without waiting for a timeout. */
  public void workerDied(String address, String how) {
    WorkerFinder.Reservation current = reservation;
    if (current != null && current.addresses().contains(address)) {
      current.connections().close(address + " " + how);
    }
  }

  @Override
  public List<Long> heapBytes() {
    return usableWorkers().stream().map(HostMessage.Offer::heapBytes).toList();
  }

  /** A worker needs a partition, and the user may have asked for fewer. */
  private List<HostMessage.Offer> usableWorkers() {
    return requireNonNull(reservation).workers().stream()
        .limit(parallelism.partitions() > 0 ? parallelism.partitions() : Long.MAX_VALUE)
        .toList();
  }

  @Override
  public int threads(int ranks) {
    List<HostMessage.Offer> workers = usableWorkers();
    return workers.stream()
        .mapToInt(each -> parallelism.threadsFor(ranks / workers.size(), each.threads()))
        .sum();
  }

  @Override
  public List<HostCapacity> capacities() {
    return requireNonNull(reservation).capacities();
  }

  @Override
  public void beginPeriod(Machine machine, Block block, List<Outage> outages, Demand demand) {
    WorkerFinder.Reservation current = requireNonNull(reservation);
    List<HostMessage.Offer> workers = usableWorkers();
    Slabs slabs =
        Slabs.of(
            block,
            WorkerShares.of(workers, demand, parallelism.threads() == 0),
            workers.stream().mapToInt(HostMessage.Offer::threads).toArray(),
            demand.ranks(),
            parallelism);
    shares = IntStream.range(0, workers.size()).mapToObj(slabs::shareOf).toList();
    List<String> used = current.addresses().subList(0, slabs.ranges().size());
    List<RunMessage.Assignment> assignments = new ArrayList<>();
    for (String worker : used) {
      assignments.add(
          new RunMessage.Assignment(
              slabs.ranges().get(assignments.size()),
              requireNonNull(current.endpoints().get(worker))));
    }
    period =
        new SubmitterPeriod(
            current.connections(),
            used,
            new RunMessage.Start(
                machine.text(),
                block.extents(),
                List.copyOf(outages),
                periods++,
                slabs.firstNodes(),
                List.copyOf(assignments)),
            disks);
  }

  @Override
  public List<Double> shares() {
    return shares;
  }

  @Override
  public Halt step(SimulationStep step, ProgressListener progress) {
    try {
      return requireNonNull(period).step(step, progress, warnings);
    } catch (InterruptedException e) {
      throw Interrupts.cancellation();
    }
  }

  @Override
  public void recover(WorkerLost lost) {
    String fault = "the run was broken off: " + lost.getMessage() + ".";
    if (closed) {
      throw new CancellationException("the hosts were closed");
    } else if (retries++ == request.retries()) {
      throw new HostFailure(
          fault
              + (request.retries() == 0
                  ? " With --retries N it would start again on the workers that remain."
                  : " No retries are left."));
    }
    try {
      reservation =
          finder
              .reserveAgain(requireNonNull(reservation), request)
              .orElseThrow(() -> new HostFailure(fault + " No worker is free to start it again."));
    } catch (InterruptedException e) {
      throw Interrupts.cancellation();
    }
    shares = List.of();
    disks.rewind();
    warnings.accept(fault + " This mpiexec starts again on " + heapBytes().size() + " worker(s).");
  }

  @Override
  public void close() {
    if (!closed) {
      finder
          .connections()
          .ifPresent(
              connections -> {
                connections.close("");
                connections.awaitOthersClosed();
              });
    }
    closeAtOnce();
  }

  /** Closes without waiting for the workers to answer, which suits workers that have ended. */
  public void closeAtOnce() {
    closed = true;
    finder.connections().ifPresent(connections -> connections.close(""));
    messenger.close();
    disks.close();
  }
}
