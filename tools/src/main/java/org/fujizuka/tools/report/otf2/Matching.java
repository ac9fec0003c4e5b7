package org.fujizuka.tools.report.otf2;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.fujizuka.protocol.recording.TraceEvent;

/**
 * Decides which of the traced ranks' messages and collectives an archive has. Readers need both
 * ends of a message and all members of a collective, so the others are left out.
 */
final class Matching {
  /** Messages with one key arrive in the order in which they were sent. */
  private record Channel(int from, int to, long communicator, int tag) {}

  /** A communicator of the archive. {@code ranks} has the traced ones by their numbers in it. */
  record Communicator(int number, List<Integer> locations, List<Integer> ranks, int calls) {}

  private final List<Integer> traced;
  private final Map<Channel, Integer> sends = new HashMap<>();
  private final Map<Channel, Integer> receives = new HashMap<>();
  private final Map<List<Object>, Integer> written = new HashMap<>();
  private final Map<Long, Integer> ofMessages = new LinkedHashMap<>();
  private final Map<Long, Communicator> ofCollectives = new LinkedHashMap<>();

  Matching(SortedMap<Integer, List<TraceEvent>> events) {
    traced = List.copyOf(events.keySet());
    // For each communicator, its ranks by their numbers in it, each with the count of its calls.
    Map<Long, SortedMap<Integer, int[]>> members = new LinkedHashMap<>();
    events.values().stream()
        .flatMap(List::stream)
        .forEach(
            event -> {
              switch (event.kind()) {
                case SEND -> sends.merge(channelOf(event), 1, Integer::sum);
                case RECEIVE -> {
                  receives.merge(channelOf(event), 1, Integer::sum);
                  ofMessages.putIfAbsent(event.communicator(), ofMessages.size());
                }
                case COLLECTIVE ->
                    members.computeIfAbsent(event.communicator(), _ -> new TreeMap<>())
                        .computeIfAbsent(event.tag(), _ -> new int[] {event.rank(), 0})[1]++;
                default -> {}
              }
            });
    members.forEach(
        (id, ranks) ->
            ofCollectives.put(
                id,
                new Communicator(
                    ofMessages.size() + ofCollectives.size(),
                    ranks.values().stream().map(each -> locationOf(each[0])).toList(),
                    List.copyOf(ranks.keySet()),
                    ranks.values().stream().mapToInt(each -> each[1]).min().orElseThrow())));
  }

  private static Channel channelOf(TraceEvent event) {
    return event.kind() == TraceEvent.Kind.SEND
        ? new Channel(event.rank(), event.peer(), event.communicator(), event.tag())
        : new Channel(event.peer(), event.rank(), event.communicator(), event.tag());
  }

  int locationOf(int rank) {
    return Collections.binarySearch(traced, rank);
  }

  /** The communicator of a rank's next send or receive, unless its other end is missing. */
  OptionalInt ofMessage(TraceEvent event) {
    Channel channel = channelOf(event);
    return written.merge(List.of(channel, event.kind()), 1, Integer::sum)
            <= Math.min(sends.getOrDefault(channel, 0), receives.getOrDefault(channel, 0))
        ? OptionalInt.of(requireNonNull(ofMessages.get(event.communicator())))
        : OptionalInt.empty();
  }

  /**
   * The same for its next collective, unless a member's events end sooner, or its root has none.
   */
  Optional<Communicator> ofCollective(TraceEvent event) {
    int number = written.merge(List.of(event.rank(), event.communicator()), 1, Integer::sum);
    return Optional.ofNullable(ofCollectives.get(event.communicator()))
        .filter(
            each ->
                number <= each.calls()
                    && (event.peer() < 0 || each.ranks().contains(event.peer())));
  }

  /** A message names its peer by location, so its communicator has all of those. */
  void define(Definitions definitions) {
    definitions.addWorld(traced.size());
    ofMessages
        .values()
        .forEach(
            number ->
                definitions.addCommunicator(
                    "messages " + number, IntStream.range(0, traced.size()).toArray()));
    ofCollectives
        .values()
        .forEach(
            each ->
                definitions.addCommunicator(
                    "collectives " + each.number(),
                    each.locations().stream().mapToInt(Integer::intValue).toArray()));
  }
}
