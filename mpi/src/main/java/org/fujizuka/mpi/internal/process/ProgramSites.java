package org.fujizuka.mpi.internal.process;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentHashMap;
import org.fujizuka.mpi.internal.endpoint.CallSites;
import org.fujizuka.protocol.mpi.CallSite;

/**
 * The call sites of a launch's programs. A native call brings its return address. A Java call needs
 * a walk of the stack, which takes longer than a message, so only the first calls of the lowest
 * ranks get one.
 */
public final class ProgramSites implements CallSites {
  private static final String LIBRARY = "org.fujizuka.mpi.";
  private static final String BUILT_IN = "org.fujizuka.workloads.";
  private static final String REPLAYED = "org.fujizuka.replay.";

  private final NavigableMap<Integer, AppContext> applications;
  private final NativeProcesses processes;
  private final Walks forFaults;
  private final Walks forRecord;

  /** One object for each function, since every request of a million ranks may hold it. */
  private final Map<String, CallSite> unknown = new ConcurrentHashMap<>();

  /** The walks that the lowest ranks share out. Each element belongs to its rank's thread. */
  private static final class Walks {
    final int[] made;
    final int ofRank;

    Walks(int ranks, int mostRanks, int ofLaunch) {
      made = new int[mostRanks];
      ofRank = ofLaunch / Math.clamp(ranks, 1, mostRanks);
    }
  }

  public ProgramSites(
      NavigableMap<Integer, AppContext> applications, NativeProcesses processes, int ranks) {
    this.applications = applications;
    this.processes = processes;
    forFaults = new Walks(ranks, 1 << 10, 1 << 15);
    forRecord = new Walks(ranks, 1 << 13, 1 << 19);
  }

  @Override
  public CallSite current(int rank, String call) {
    CallSite site = processes.siteOf(rank, call);
    return site != null ? site : walk(rank, call, forFaults);
  }

  @Override
  public CallSite recorded(int rank, String call, boolean onFile) {
    CallSite site = onFile ? processes.siteInProgram(rank, call) : processes.siteOf(rank, call);
    site = site != null ? site : programOf(rank).site(rank, call);
    return site != null ? site : walk(rank, call, forRecord);
  }

  private RankProgram programOf(int rank) {
    return requireNonNull(applications.floorEntry(rank)).getValue().program();
  }

  private CallSite walk(int rank, String call, Walks walks) {
    if (rank >= walks.made.length || walks.made[rank] >= walks.ofRank) {
      return unknown(call);
    }
    StackWalker.StackFrame caller =
        StackWalker.getInstance()
            .walk(frames -> frames.filter(ProgramSites::isProgram).findFirst())
            .orElse(null);
    if (caller == null
        || caller.getClassName().startsWith(BUILT_IN)
        || caller.getClassName().startsWith(REPLAYED)) {
      walks.made[rank] = walks.ofRank;
      return unknown(call);
    }
    walks.made[rank]++;
    // A task of the library has none of the program's frames.
    return caller.getClassName().startsWith("org.fujizuka.kernel.") || caller.getFileName() == null
        ? unknown(call)
        : new CallSite(call, caller.getFileName(), Math.max(0, caller.getLineNumber()));
  }

  private CallSite unknown(String call) {
    CallSite site = unknown.get(call);
    return site != null ? site : unknown.computeIfAbsent(call, CallSite::unknown);
  }

  private static boolean isProgram(StackWalker.StackFrame frame) {
    String name = frame.getClassName();
    return !name.startsWith(LIBRARY) && !name.startsWith("java.") && !name.startsWith("jdk.");
  }

  @Override
  public String sourceLine(int rank, CallSite site) {
    return programOf(rank).sourceLine(site);
  }
}
