package org.fujizuka.tools.report.otf2;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.fujizuka.protocol.recording.TraceEvent;
import org.fujizuka.runtime.result.CallLine;
import org.fujizuka.runtime.result.LaunchProfile;

/** Turns one rank's events into OTF2's, inside a region for its whole program. */
final class RankTrace {
  private static final int ENTER = 0x0c;
  private static final int LEAVE = 0x0d;
  private static final int SEND = 0x0e;
  private static final int RECEIVE = 0x12;
  private static final int COLLECTIVE_BEGIN = 0x16;
  private static final int COLLECTIVE_END = 0x17;

  /** In the order of their numbers in OTF2. */
  private static final List<String> COLLECTIVES =
      List.of(
          "Barrier",
          "Bcast",
          "Gather",
          "Gatherv",
          "Scatter",
          "Scatterv",
          "Allgather",
          "Allgatherv",
          "Alltoall",
          "Alltoallv",
          "Alltoallw",
          "Allreduce",
          "Reduce",
          "Reduce_scatter",
          "Scan",
          "Exscan",
          "Reduce_scatter_block");

  final Chunks file = new Chunks();
  private final LaunchProfile launch;
  private final Definitions definitions;
  private final Matching matching;

  /** What ends the present region: its receives and its collective, which end with their call. */
  private final List<LongConsumer> ending = new ArrayList<>();

  private int region = -1;

  RankTrace(LaunchProfile launch, Definitions definitions, Matching matching) {
    this.launch = launch;
    this.definitions = definitions;
    this.matching = matching;
  }

  void add(List<TraceEvent> events) {
    int program = definitions.region(new CallLine("program", ""), Definitions.Role.FUNCTION);
    file.event(ENTER, 0, new Chunks.Fields().numbers(program), false);
    long time = 0;
    for (TraceEvent event : events) {
      time = Math.max(time, event.atPs() - launch.fromPs());
      add(event, time);
    }
    leave(time);
    file.event(LEAVE, time, new Chunks.Fields().numbers(program), false);
  }

  private void add(TraceEvent event, long time) {
    switch (event.kind()) {
      case CALL -> enter(launch.path().lineOf(event.site()), roleOf(event.site().call()), time);
      case FILE_CALL -> enter(launch.path().lineOf(event.site()), Definitions.Role.FILE, time);
      case COMPUTATION -> enter(new CallLine("computation", ""), Definitions.Role.FUNCTION, time);
      case IDLE -> enter(new CallLine("sleep", ""), Definitions.Role.FUNCTION, time);
      case END -> leave(time);
      case SEND -> message(event).ifPresent(fields -> file.event(SEND, time, fields, true));
      case RECEIVE ->
          message(event)
              .ifPresent(fields -> ending.add(end -> file.event(RECEIVE, end, fields, true)));
      case COLLECTIVE -> collective(event, time);
    }
  }

  private static Definitions.Role roleOf(String call) {
    return switch (call.replaceFirst("^MPI_", "")) {
      case "Barrier" -> Definitions.Role.BARRIER;
      case "Bcast", "Scatter", "Scatterv" -> Definitions.Role.ONE_TO_ALL;
      case "Reduce", "Gather", "Gatherv" -> Definitions.Role.ALL_TO_ONE;
      case "Scan", "Exscan" -> Definitions.Role.OTHER_COLLECTIVE;
      case String name when COLLECTIVES.contains(name) -> Definitions.Role.ALL_TO_ALL;
      case String name
          when name.matches(".{0,2}([sS]end|[rR]ecv).*|Wait.*|Test.*|Start.*|.*[pP]robe") ->
          Definitions.Role.POINT_TO_POINT;
      default -> Definitions.Role.FUNCTION;
    };
  }

  private Optional<Chunks.Fields> message(TraceEvent event) {
    return matching.ofMessage(event).stream()
        .mapToObj(
            communicator ->
                new Chunks.Fields()
                    .numbers(
                        matching.locationOf(event.peer()),
                        communicator,
                        event.tag(),
                        event.bytes()))
        .findAny();
  }

  private void collective(TraceEvent event, long time) {
    int operation = COLLECTIVES.indexOf(event.site().call().replaceFirst("^MPI_", ""));
    matching
        .ofCollective(event)
        .filter(_ -> operation >= 0)
        .ifPresent(
            communicator -> {
              file.event(COLLECTIVE_BEGIN, time, new Chunks.Fields(), true);
              Chunks.Fields fields =
                  new Chunks.Fields()
                      .choice(operation)
                      .numbers(
                          communicator.number(),
                          communicator.ranks().indexOf(event.peer()),
                          event.bytes(),
                          event.bytes());
              ending.add(end -> file.event(COLLECTIVE_END, end, fields, true));
            });
  }

  private void enter(CallLine call, Definitions.Role role, long time) {
    leave(time);
    region = definitions.region(call, role);
    file.event(ENTER, time, new Chunks.Fields().numbers(region), false);
  }

  private void leave(long time) {
    ending.forEach(last -> last.accept(time));
    ending.clear();
    if (region >= 0) {
      file.event(LEAVE, time, new Chunks.Fields().numbers(region), false);
      region = -1;
    }
  }
}
