package org.fujizuka.mpi.internal.acp;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.internal.group.Ids;
import org.fujizuka.mpi.internal.transport.AcpChannels;
import org.fujizuka.mpi.internal.transport.Operation;
import org.fujizuka.protocol.mpi.AcpMessage;
import org.fujizuka.protocol.mpi.RankList;
import org.jspecify.annotations.Nullable;

/** ACP's barrier. The processes' threads pass it up a tree and down again. */
final class AcpBarrier {

  private final AcpProcess process;
  private final AcpChannels channels;
  private final int own;
  private final List<AcpMessage.Arrive> arrivals = new ArrayList<>(0);
  private @Nullable Operation waiting;
  private @Nullable RankList order;

  AcpBarrier(AcpProcess process, AcpChannels channels) {
    this.process = process;
    this.channels = channels;
    own = process.world().rankOf(process.endpoint().rank());
  }

  /** Returns when all have called it. {@code claim} is empty, or this process and its new rank. */
  @Nullable RankList await(String call, int... claim) {
    Operation end = AcpSession.pending();
    waiting = end;
    process.endpoint().runOnAssistantCore(() -> onArrive(new AcpMessage.Arrive(call, claim)));
    process.await(call, end);
    return order;
  }

  private int radix() {
    return process.endpoint().config().machine().acp().barrierRadix();
  }

  private IntStream children() {
    return IntStream.rangeClosed(
        radix() * own + 1, Math.min(process.world().size() - 1, radix() * own + radix()));
  }

  void onArrive(AcpMessage.Arrive arrival) {
    arrivals.add(arrival);
    String call = arrivals.getFirst().call();
    if (!arrival.call().equals(call)) {
      throw new MpiException(
          "one process called "
              + call
              + " where another called "
              + arrival.call()
              + ". All must make these calls in the same order, which an exception on its way out"
              + " of a try breaks too");
    } else if (arrivals.size() <= children().count()) {
      return;
    }
    int[] claims = arrivals.stream().flatMapToInt(each -> Arrays.stream(each.claims())).toArray();
    arrivals.clear();
    if (own == 0) {
      onRelease(new AcpMessage.Release(claims.length == 0 ? null : orderOf(claims)));
    } else {
      send((own - 1) / radix(), claims.length / 2, new AcpMessage.Arrive(call, claims));
    }
  }

  private static RankList orderOf(int[] claims) {
    int[] processes = new int[claims.length / 2];
    Arrays.fill(processes, -1);
    for (int at = 0; at < claims.length; at += 2) {
      if (processes[claims[at + 1]] >= 0) {
        throw new MpiException(
            "acp_reset: two processes ask for rank " + claims[at + 1] + ". Give each its own");
      }
      processes[claims[at + 1]] = claims[at];
    }
    return new RankList(Ids.of(processes), processes);
  }

  void onRelease(AcpMessage.Release release) {
    order = release.order();
    int ranks = order == null ? 0 : order.ranks().length;
    children().forEach(child -> send(child, ranks, release));
    requireNonNull(waiting).finish(process.endpoint().clockPs());
    waiting = null;
  }

  private void send(int member, int ranks, AcpMessage message) {
    process.endpoint().spend(process.endpoint().config().machine().acp().threadPs());
    channels.send(process.world().world(member), 0, (long) Integer.BYTES * ranks, message);
  }
}
