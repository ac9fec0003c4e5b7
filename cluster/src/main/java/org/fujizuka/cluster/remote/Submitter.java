package org.fujizuka.cluster.remote;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.ConfigFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.Consumer;
import org.fujizuka.actors.Layout;
import org.fujizuka.config.Machine;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.config.torus.Block;
import org.fujizuka.protocol.run.Halt;
import org.fujizuka.protocol.run.HostMessage;
import org.fujizuka.protocol.run.Outage;
import org.fujizuka.protocol.run.RunMessage;
import org.fujizuka.runtime.launch.Change;
import org.fujizuka.runtime.launch.HostFailure;
import org.fujizuka.runtime.launch.HostRoom;
import org.fujizuka.runtime.launch.Hosts;
import org.fujizuka.runtime.launch.Interrupts;
import org.fujizuka.runtime.launch.Parallelism;
import org.fujizuka.runtime.launch.Progress;
import org.fujizuka.runtime.launch.WorkerLost;
import org.jspecify.annotations.Nullable;

/**
 * Runs a job's launches on hired workers. It is no member of their cluster, so it costs them no
 * gossip to come and go, and its death blocks nothing.
 */
public final class Submitter implements Hosts {
  private final Hiring hiring;
  private final Parallelism parallelism;
  private final Consumer<String> warnings;
  private final Switchboard switchboard;
  private final Recruiter recruiter;
  private final LaunchDisks disks;
  private volatile Recruiter.@Nullable Crew crew;
  private @Nullable RemotePeriod period;
  private int retries;

  public Submitter(Hiring hiring, Parallelism parallelism, Consumer<String> warnings) {
    this.hiring = hiring;
    this.parallelism = parallelism;
    this.warnings = warnings;
    disks = new LaunchDisks(hiring.retries() > 0);
    InetAddress standard =
        hiring.listener().host() == null
            ? addressTowards(hiring.contacts())
            : InetAddress.getLoopbackAddress();
    switchboard =
        new Switchboard(
            hiring.listener(), hiring.listener().address(standard), ConfigFactory.empty());
    recruiter = new Recruiter(switchboard);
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

  /** {@code waiting} hears once if it takes long, and {@code check} may throw to give up. */
  public Submitter hire(Consumer<String> waiting, Runnable check) {
    try {
      crew = recruiter.hire(hiring, waiting, check);
      return this;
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
    Recruiter.Crew current = crew;
    if (current != null && current.addresses().contains(address)) {
      current.party().hangUp(address + " " + how);
    }
  }

  @Override
  public List<Long> heapBytes() {
    return requireNonNull(crew).workers().stream().map(HostMessage.Offer::heapBytes).toList();
  }

  @Override
  public List<HostRoom> rooms() {
    return requireNonNull(crew).rooms();
  }

  @Override
  public void open(Machine machine, Block block, List<Outage> outages, int ranks) {
    Recruiter.Crew current = requireNonNull(crew);
    int cores = current.workers().stream().mapToInt(HostMessage.Offer::threads).min().orElseThrow();
    Parallelism chosen = parallelism.resolve(ranks, current.workers().size(), cores);
    int partitions = Layout.of(block, chosen.partitions()).partitions();
    List<String> used = current.addresses().stream().limit(partitions).toList();
    period =
        new RemotePeriod(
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
  public Halt step(Change change, Progress progress) {
    try {
      return requireNonNull(period).step(change, progress, warnings);
    } catch (InterruptedException e) {
      throw Interrupts.cancellation();
    }
  }

  @Override
  public void recover(WorkerLost lost) {
    String fault = "the run was broken off: " + lost.getMessage() + ".";
    if (retries++ == hiring.retries()) {
      throw new HostFailure(
          fault
              + (hiring.retries() == 0
                  ? " With --retries N it would start again on the workers that remain."
                  : " No retries are left."));
    }
    try {
      crew =
          recruiter
              .rehire(requireNonNull(crew), hiring)
              .orElseThrow(() -> new HostFailure(fault + " No worker is free to start it again."));
    } catch (InterruptedException e) {
      throw Interrupts.cancellation();
    }
    disks.rewind();
    warnings.accept(fault + " This mpiexec starts again on " + heapBytes().size() + " worker(s).");
  }

  @Override
  public void close() {
    recruiter
        .party()
        .ifPresent(
            party -> {
              party.hangUp("");
              party.awaitDepartures();
            });
    switchboard.close();
    disks.close();
  }
}
