package org.fujizuka.mpi.internal.process;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.fujizuka.protocol.mpi.CallSite;
import org.jspecify.annotations.Nullable;

/** The processes of this host that run a launch's ranks. None outlives the launch. */
public final class NativeProcesses {
  /** The process of one rank. */
  public interface NativeProcess {
    /** The source line of the call that it is in, or empty. */
    String place();

    /** The call that it is in, which is named {@code call}. */
    CallSite site(String call);

    /** The same for a call that comes through libraries: the innermost one in its executable. */
    CallSite siteInProgram(String call);

    /** Adds its profile to the launch's result, unless it has done so or cannot answer. */
    void reportProfile();

    /**
     * Whether a thread other than the caller of MPI still computes, or sleeps for a time, or memory
     * that the process shares with other ranks has changed.
     */
    boolean hasBusyThreads();

    /**
     * Whether a second thread waits to get into MPI. The host's time that this check takes is
     * subtracted from {@code budgetNanos}.
     */
    boolean hasSecondCaller(AtomicLong budgetNanos);

    /** Whether the process would survive a signal. */
    boolean survives(int signal);

    /** Kills the process. Any thread may call this. */
    void kill();

    /** Kills the process and frees its resources in the JVM. Its rank must not be running. */
    void close();
  }

  private static final long THREAD_CHECK_BUDGET_NANOS = 5_000_000_000L;

  private final Map<Integer, NativeProcess> byRank = new ConcurrentHashMap<>();
  private final AtomicLong budgetNanos = new AtomicLong(THREAD_CHECK_BUDGET_NANOS);

  public void add(int rank, NativeProcess process) {
    byRank.put(rank, process);
  }

  String placeOf(MpiProcess rank) {
    NativeProcess process = byRank.get(rank.rank());
    return process == null ? rank.appContext().program().place(rank.worldRank()) : process.place();
  }

  public boolean has(int rank) {
    return byRank.containsKey(rank);
  }

  /** Null for a rank that runs in the JVM. */
  @Nullable CallSite siteOf(int rank, String call) {
    NativeProcess process = byRank.isEmpty() ? null : byRank.get(rank);
    return process == null ? null : process.site(call);
  }

  @Nullable CallSite siteInProgram(int rank, String call) {
    NativeProcess process = byRank.get(rank);
    return process == null ? null : process.siteInProgram(call);
  }

  boolean hasBusyThreads(int rank) {
    NativeProcess process = byRank.get(rank);
    return process != null && process.hasBusyThreads();
  }

  /** Asked when the launch hangs. All ranks share one short budget of the host's time for it. */
  boolean hasSecondCaller(int rank) {
    NativeProcess process = byRank.get(rank);

    return process != null && process.hasSecondCaller(budgetNanos);
  }

  boolean survives(int rank, int signal) {
    return byRank.containsKey(rank) && requireNonNull(byRank.get(rank)).survives(signal);
  }

  public void reportProfile(int rank) {
    Optional.ofNullable(byRank.get(rank)).ifPresent(NativeProcess::reportProfile);
  }

  void close(int rank) {
    reportProfile(rank);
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
