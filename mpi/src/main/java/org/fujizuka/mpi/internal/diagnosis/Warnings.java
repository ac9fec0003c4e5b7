package org.fujizuka.mpi.internal.diagnosis;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.fujizuka.protocol.result.EagerWait;
import org.fujizuka.protocol.result.LaunchResult;
import org.fujizuka.protocol.result.Notice;

/** Turns what the ranks of a launch have noticed into one warning of each kind. */
public final class Warnings {
  private Warnings() {}

  public static List<String> of(List<LaunchResult.Part> parts) {
    Map<Notice.Kind, Notice> byKind = new EnumMap<>(Notice.Kind.class);
    parts.forEach(
        part -> part.notices().forEach(notice -> byKind.merge(notice.kind(), notice, Notice::and)));
    return Stream.concat(
            eagerCycle(parts.stream().flatMap(part -> part.eagerWaits().stream()).toList())
                .stream(),
            byKind.values().stream()
                .map(
                    notice ->
                        "rank "
                            + notice.rank()
                            + (notice.ranks() > 1 ? " and " + (notice.ranks() - 1) + " more" : "")
                            + ": "
                            + notice.text()))
        .toList();
  }

  /** A message is received once, so each wait leads to at most one other. */
  private static Optional<String> eagerCycle(List<EagerWait> waits) {
    Map<EagerWait.Send, EagerWait> unvisited = new HashMap<>();
    waits.forEach(wait -> unvisited.put(wait.received(), wait));
    Comparator<EagerWait> order =
        Comparator.<EagerWait>comparingInt(wait -> wait.sent().source())
            .thenComparingInt(wait -> wait.received().source())
            .thenComparingInt(wait -> wait.received().sequence());
    for (EagerWait start : waits.stream().sorted(order).toList()) {
      List<EagerWait> path = new ArrayList<>();
      for (EagerWait at = unvisited.remove(start.received());
          at != null;
          at = unvisited.remove(at.sent())) {
        path.add(at);
      }
      List<EagerWait> cycle =
          path.stream().dropWhile(wait -> !wait.received().equals(path.getLast().sent())).toList();
      if (!cycle.isEmpty()) {
        return Optional.of(describe(Collections.min(cycle, order), cycle.size()));
      }
    }
    return Optional.empty();
  }

  private static String describe(EagerWait wait, int length) {
    return "rank "
        + wait.sent().source()
        + ": its MPI_Send (or wait for MPI_Isend) of "
        + wait.bytes()
        + " bytes to rank "
        + wait.sent().destination()
        + " finished only because it was eager. In a cycle of "
        + length
        + ", each rank sends before it receives, which deadlocks from "
        + wait.limit()
        + " bytes. Post the receive first, with MPI_Irecv or MPI_Sendrecv.";
  }
}
