package org.fujizuka.protocol.recording;

/**
 * A stretch of one rank's time: one activity, or several that were too short to keep apart.
 *
 * @param toPs {@link #UNFINISHED} if the launch ended first
 * @param peer negative unless it waits for one rank
 * @param parts how many it has been merged from
 */
public record Span(
    int rank,
    String name,
    long fromPs,
    long toPs,
    long computationPs,
    long waitingPs,
    long ioPs,
    long idlePs,
    int peer,
    long bytes,
    int parts) {
  public static final long UNFINISHED = -1;

  /** An unfinished span has 1 ps of its activity, until it is {@link #cutAt} a time. */
  public static Span of(
      int rank, Activity activity, String name, long fromPs, long toPs, int peer, long bytes) {
    long picos = toPs == UNFINISHED ? 1 : toPs - fromPs;
    return new Span(
        rank,
        name,
        fromPs,
        toPs,
        activity == Activity.COMPUTATION ? picos : 0,
        activity == Activity.WAITING ? picos : 0,
        activity == Activity.IO ? picos : 0,
        activity == Activity.IDLE ? picos : 0,
        peer,
        bytes,
        1);
  }

  /** The activity that takes most of its time. */
  public Activity activity() {
    if (idlePs > Math.max(computationPs, Math.max(waitingPs, ioPs))) {
      return Activity.IDLE;
    }
    return computationPs >= Math.max(waitingPs, ioPs)
        ? Activity.COMPUTATION
        : waitingPs >= ioPs ? Activity.WAITING : Activity.IO;
  }

  public Span cutAt(long endPs) {
    return of(rank, activity(), name, fromPs, Math.max(fromPs + 1, endPs), peer, bytes);
  }

  /** Merges it with the next span, which may be a further step of the same call. */
  public Span and(Span next, boolean sameCall) {
    return new Span(
        rank,
        name.equals(next.name) ? name : "several calls",
        fromPs,
        next.toPs,
        computationPs + next.computationPs,
        waitingPs + next.waitingPs,
        ioPs + next.ioPs,
        idlePs + next.idlePs,
        -1,
        0,
        sameCall ? parts : parts + next.parts);
  }
}
