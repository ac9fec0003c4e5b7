package org.fujizuka.mpi.internal.library;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.fujizuka.actors.statistics.TimeUse;
import org.fujizuka.config.Machine;
import org.fujizuka.config.hardware.Processor;
import org.fujizuka.config.mca.Mca;
import org.fujizuka.kernel.Fiber;
import org.fujizuka.mpi.Mpi;
import org.fujizuka.mpi.Request;
import org.fujizuka.mpi.Status;
import org.fujizuka.mpi.internal.io.RankDisk;
import org.fujizuka.mpi.internal.pointtopoint.SendRequest;
import org.fujizuka.mpi.internal.process.AppContext;
import org.fujizuka.mpi.internal.process.NativeProcesses;
import org.fujizuka.mpi.internal.process.RankSignals;
import org.fujizuka.mpi.internal.process.Task;
import org.fujizuka.mpi.internal.request.AbstractRequest;
import org.fujizuka.mpi.internal.utofu.Utofu;
import org.fujizuka.protocol.profile.Profile;
import org.fujizuka.protocol.result.Notice;
import org.jspecify.annotations.Nullable;

/** What a rank offers a program that runs outside the JVM, also before {@code MPI_Init}. */
public final class RankServices {
  /** Is told what a process reports of itself. */
  public interface Observer {
    void hold(long bytes);

    void count(Profile profile);

    /** The process has ended. {@code cause} is as for {@link #exit}. */
    void end(int status, String cause);
  }

  private final Rank process;
  private @Nullable Observer observer;

  private RankServices(Rank process) {
    this.process = process;
  }

  /** Returns the services of the calling rank. */
  public static RankServices current() {
    return new RankServices(requireNonNull(Fiber.owner(Rank.class)));
  }

  /** Enters {@code MPI_Init}, and returns the rest of it as a task that passes the result on. */
  public Task initialisation(Consumer<Mpi> result) {
    return Initialisation.of(process).inSteps(result);
  }

  public void register(NativeProcesses.NativeProcess nativeProcess) {
    process.launch().nativeProcesses().add(process.rank(), nativeProcess);
  }

  /** From now on signals go to the process, and do not end the rank by themselves. */
  public RankSignals listen(RankSignals.Receiver receiver) {
    return process.listen(receiver);
  }

  public Map<String, String> environment() {
    return process.environment();
  }

  public byte[] input() {
    return process.appContext().application().input();
  }

  public void print(boolean error, byte[] bytes) {
    process.console().write(error, bytes, 0, bytes.length);
  }

  /**
   * Whether the timing of the rank's calls is observable: its lines get a prefix, or its send
   * buffers are checked.
   */
  public boolean isWatched() {
    return !process.launch().prefixes().isEmpty()
        || process.launch().mca().isOn(Mca.Parameter.MPI_CHECK_BUFFER_WRITE);
  }

  public Utofu utofu() {
    return process.utofu();
  }

  public RankDisk disk() {
    return process.storage().disk();
  }

  /** The number of the rank's node. */
  public int node() {
    return process.endpoint().node();
  }

  public String nodeId() {
    return process.nodeId();
  }

  /** The rank in its own {@code MPI_COMM_WORLD}. */
  public int rank() {
    return process.worldRank();
  }

  /** Which of the programs on {@code mpiexec}'s line it runs, from 0. */
  public int application() {
    int first = process.appContext().world().world(0);
    List<AppContext> before =
        List.copyOf(
            process.launch().applications().subMap(first, true, process.rank(), true).values());
    return before.size() - 1;
  }

  public Mca mca() {
    return process.launch().mca();
  }

  public Machine machine() {
    return process.launch().machine();
  }

  public Processor processor() {
    return process.launch().machine().processor();
  }

  /** The number of the launch's ranks on its node. */
  public int ranksOnNode() {
    return process.launch().config().placement().ranksOn(node());
  }

  /** Each rank's share of its node's cores and of its bandwidth, or none if they are equal. */
  public float[] shares() {
    return process.appContext().form().shares();
  }

  /** The job's frequency. */
  public int megahertz() {
    return process.launch().config().resources().megahertz();
  }

  /** Reads the clock, which counts from the job's start. */
  public long nowPs() {
    process.waits().readClock();
    return process.jobPs();
  }

  /** Reads the clock for the program, as {@code MPI_Wtime} does. That may take virtual time. */
  public long readClockPs(boolean mayWait) {
    return process.clock().readPs(mayWait);
  }

  public void compute(long picos) {
    process.requireOwner("a sleep");
    process.clock().computeFor(picos);
  }

  /** Runs an action whose time the job's result counts as this use. */
  public void countAs(TimeUse use, Runnable action) {
    boolean begun = process.endpoint().beginUse(use);
    try {
      action.run();
    } finally {
      process.endpoint().endUse(begun);
    }
  }

  /** Adds what the rank's process has counted to the launch's result. */
  public void addProfile(Profile profile) {
    process.endpoint().totals().add(profile);
    Optional.ofNullable(process.endpoint().log()).ifPresent(log -> log.computedIn(profile));
    if (observer != null) {
      observer.count(profile);
    }
  }

  /** Passes the time of work that the program has counted. */
  public void computeCounted(long picos) {
    process.clock().computeCounted(picos);
  }

  /** Lets other nodes go on while the process runs. It takes no virtual time. */
  public void yieldToOtherNodes() {
    process.yieldToOtherNodes();
  }

  /** Whether one thread runs the whole machine. It must not affect a result. */
  public boolean isOnlyPartition() {
    return process.isOnlyPartition();
  }

  /** See {@link org.fujizuka.actors.rank.RankContext#sentByNode}. */
  public long[] sentByNode() {
    return process.sentByNode();
  }

  public void countUnsent(long[] messages) {
    process.countUnsent(messages);
  }

  /** Tells an observer, from now on, of the rank's memory and of its profile. */
  public void observe(Observer next) {
    observer = next;
  }

  public void holdMemory(long bytes) {
    if (observer != null) {
      observer.hold(bytes);
    }
    process.transport().memory().setApplication(bytes);
  }

  public void notice(Notice.Kind kind, String text) {
    process.endpoint().notice(kind, () -> text);
  }

  /** {@code MPI_Request_get_status}: a test that leaves the request live. */
  public Optional<Status> peek(Request request) {
    AbstractRequest own = (AbstractRequest) request;
    return own.poll("MPI_Request_get_status") ? Optional.of(own.status()) : Optional.empty();
  }

  /** Whether no wait or test has reported the request yet. */
  public boolean isLive(Request request) {
    return ((AbstractRequest) request).isLive();
  }

  /** Whether the library may still read the request's buffer. */
  public boolean isSending(Request request) {
    return request instanceof SendRequest send && !send.operation().isDone();
  }

  /** Returns the status of a finished request. It takes no time. */
  public Status statusOf(Request request) {
    return ((AbstractRequest) request).status();
  }

  /**
   * Ends the rank, and does not return. For a status other than 0, {@code cause} completes a
   * sentence that starts with the rank's name.
   */
  public void exit(int status, String cause) {
    tellEnd(status, cause);
    process.exit(status, cause);
  }

  /** Like {@link #exit}, but fails the job at once. */
  public void abort(int status, String cause) {
    tellEnd(status, cause);
    process.abort(status, cause);
  }

  /** Like {@link #exit}, but fails the launch only when the other ranks have ended too. */
  public void exitAlone(int status, String cause) {
    tellEnd(status, cause);
    process.exit(status, cause, true);
  }

  private void tellEnd(int status, String cause) {
    if (observer != null) {
      observer.end(status, cause);
    }
  }
}
