package org.fujizuka.protocol.recording;

import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import org.fujizuka.protocol.mpi.CallSite;
import org.fujizuka.protocol.profile.Place;
import org.jspecify.annotations.Nullable;

/**
 * What one partition has recorded of a launch.
 *
 * @param spans those of the traced ranks, each rank's in order
 * @param unfinished what each rank was in when the launch ended early
 * @param pairs for each sending and receiving group, in the halves of a word, that word and the
 *     bytes
 * @param hops for each distance from 0, the messages and the bytes
 * @param links the number of its links
 * @param rankBins for each of {@code ranks} in turn, a row for computation, waiting and I/O
 * @param linkBins a row for each link, node by node from the partition's first
 * @param fileBins a row for each of {@code files}
 * @param last the stamp of the rank that has come farthest, with the latest of all ranks' other
 *     times; null if it has no rank
 */
public record Recorded(
    List<RankTimes> ranks,
    List<Span> spans,
    List<Span> unfinished,
    List<TraceEvent> events,
    List<CallTimes> calls,
    List<FileUse> files,
    long[] pairs,
    long[] hops,
    int links,
    TimeBins.Form rankBins,
    TimeBins.Form linkBins,
    TimeBins.Form fileBins,
    @Nullable Stamp last,
    List<SioLoad> sios) {
  /** The rows of {@code rankBins} that each rank has. */
  public static final List<Activity> BINNED =
      List.of(Activity.COMPUTATION, Activity.WAITING, Activity.IO);

  /**
   * One rank's sums. {@code toPs} is {@link Span#UNFINISHED} if it has not ended.
   *
   * @param leftOutPs how much of those times stands for passes of a loop that were not simulated
   * @param places the functions and loops in which it has computed longest
   */
  public record RankTimes(
      int rank,
      long fromPs,
      long toPs,
      long computationPs,
      long waitingPs,
      long ioPs,
      long idlePs,
      long leftOutPs,
      List<AtPlace> places) {}

  /** The time of one rank's main thread in a function or a loop. */
  public record AtPlace(Place place, long picos) {}

  /** The bytes that an SIO has taken from its clients and given them, and its SSD's busy time. */
  public record SioLoad(int node, long takenBytes, long givenBytes, long ssdPs) {
    public SioLoad and(SioLoad other) {
      return new SioLoad(
          node, takenBytes + other.takenBytes, givenBytes + other.givenBytes, ssdPs + other.ssdPs);
    }
  }

  /**
   * The sums of all ranks at one call of the program.
   *
   * @param rank the lowest that has made it
   * @param computationPs the computation since the call before
   * @param waitsPs for each {@link WaitCause}
   */
  public record CallTimes(
      CallSite site, int rank, BigInteger computationPs, List<BigInteger> waitsPs) {
    public CallTimes and(CallTimes other) {
      return new CallTimes(
          site,
          Math.min(rank, other.rank),
          computationPs.add(other.computationPs),
          IntStream.range(0, waitsPs.size())
              .mapToObj(cause -> waitsPs.get(cause).add(other.waitsPs.get(cause)))
              .toList());
    }
  }
}
