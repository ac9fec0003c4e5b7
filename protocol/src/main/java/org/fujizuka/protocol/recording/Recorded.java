package org.fujizuka.protocol.recording;

import java.util.List;
import org.fujizuka.config.units.Picos;

/**
 * What one partition has recorded of a launch.
 *
 * @param spans those of the traced ranks, each rank's in order
 * @param unfinished what each rank was in when the launch ended early
 * @param pairs for each sending and receiving group, in the halves of a word, that word and the
 *     bytes
 * @param hops for each distance from 0, the messages and the bytes
 * @param linkPs how long each link has been busy, node by node from the partition's first
 */
public record Recorded(
    List<RankTimes> ranks,
    List<Span> spans,
    List<Span> unfinished,
    List<Wait> waits,
    long[] pairs,
    long[] hops,
    long[] linkPs,
    List<SioLoad> sios) {
  /** One rank's sums. {@code toPs} is {@link Span#UNFINISHED} if it has not ended. */
  public record RankTimes(
      int rank, long fromPs, long toPs, long computationPs, long waitingPs, long ioPs) {}

  /** The bytes that an SIO has taken from its clients and given them, and its SSD's busy time. */
  public record SioLoad(int node, long takenBytes, long givenBytes, long ssdPs) {
    public SioLoad and(SioLoad other) {
      return new SioLoad(
          node, takenBytes + other.takenBytes, givenBytes + other.givenBytes, ssdPs + other.ssdPs);
    }
  }

  /**
   * The time that ranks have waited in an MPI function. Whole seconds are kept apart, since the
   * picoseconds of a million ranks would overflow.
   */
  public record Wait(String call, long seconds, long picos) {
    public Wait and(Wait other) {
      long sum = picos + other.picos;
      return new Wait(
          call, seconds + other.seconds + sum / Picos.PER_SECOND, sum % Picos.PER_SECOND);
    }

    public double total() {
      return seconds + Picos.toSeconds(picos);
    }
  }
}
