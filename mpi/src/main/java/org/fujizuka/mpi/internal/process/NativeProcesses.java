package org.fujizuka.mpi.internal.process;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The processes of this host that run a launch's ranks. None outlives the launch. */
public final class NativeProcesses {
  /** One such process. */
  public interface NativeProcess {
    /** The source line of the call that it is in, or empty. */
    String place();

    /** Whether a thread other than the caller of MPI still computes, or sleeps for a time. */
    boolean hasBusyThreads();

    /**
     * Whether a second thread waits to get into MPI. The host's time that it spends watching them
     * comes off the patience.
     */
    boolean hasSecondCaller(AtomicLong patienceNanos);

    /** Whether it would outlive a signal. */
    boolean survives(int signal);

    /** Safe to call from any thread. */
    void kill();

    /** Kills it, and frees what it took here. Its rank must be at rest. */
    void close();
  }

  private static final long PATIENCE_NANOS = 5_000_000_000L;

  private final Map<Integer, NativeProcess> byRank = new ConcurrentHashMap<>();
  private final AtomicLong patienceNanos = new AtomicLong(PATIENCE_NANOS);

  public void add(int rank, NativeProcess process) {
    byRank.put(rank, process);
  }

  String placeOf(int rank) {
    NativeProcess process = byRank.get(rank);
    return process == null ? "" : process.place();
  }

  boolean hasBusyThreads(int rank) {
    NativeProcess process = byRank.get(rank);
    return process != null && process.hasBusyThreads();
  }

  /** For the launch's end, when all ranks together get a little while to bring their threads in. */
  boolean hasSecondCaller(int rank) {
    NativeProcess process = byRank.get(rank);

    return process != null && process.hasSecondCaller(patienceNanos);
  }

  boolean survives(int rank, int signal) {
    return byRank.containsKey(rank) && requireNonNull(byRank.get(rank)).survives(signal);
  }

  void close(int rank) {
    Optional.ofNullable(byRank.get(rank)).ifPresent(NativeProcess::close);
  }

  public void kill() {
    byRank.values().forEach(NativeProcess::kill);
  }

  public void close() {
    kill();
    byRank.values().forEach(NativeProcess::close);
    byRank.clear();
  }
}
