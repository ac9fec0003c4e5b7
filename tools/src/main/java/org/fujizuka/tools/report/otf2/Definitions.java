package org.fujizuka.tools.report.otf2;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.fujizuka.config.units.Picos;
import org.fujizuka.runtime.result.CallLine;

/** An archive's global definitions. Each is written once, after those that it refers to. */
final class Definitions {
  private static final int CLOCK = 0x05;
  private static final int STRING = 0x0a;
  private static final int TREE_NODE = 0x0c;
  private static final int LOCATION_GROUP = 0x0d;
  private static final int LOCATION = 0x0e;
  private static final int REGION = 0x0f;
  private static final int GROUP = 0x12;
  private static final int COMMUNICATOR = 0x16;

  private static final int PROCESS = 1;
  private static final int THREAD = 1;
  private static final int USER = 1;
  private static final int MPI = 4;

  // The types of a group, each with its older number.
  private static final int ALL_RANKS = 4;
  private static final int OLD_ALL_RANKS = 6;
  private static final int SOME_RANKS = 5;
  private static final int OLD_SOME_RANKS = 4;

  /** What a region is, with its number in OTF2 and in the older form that readers also expect. */
  enum Role {
    FUNCTION(1, 3),
    BARRIER(15, 22),
    ONE_TO_ALL(23, 23),
    ALL_TO_ONE(24, 24),
    ALL_TO_ALL(25, 25),
    OTHER_COLLECTIVE(26, 26),
    FILE(27, 0),
    POINT_TO_POINT(28, 0);

    private final int number;
    private final int oldNumber;

    Role(int number, int oldNumber) {
      this.number = number;
      this.oldNumber = oldNumber;
    }
  }

  private record Region(CallLine call, Role role) {}

  final Chunks file = new Chunks();
  private final Map<String, Integer> strings = new HashMap<>();
  private final Map<String, Integer> nodes = new HashMap<>();
  private final Map<Region, Integer> regions = new HashMap<>();
  private int groups;
  private int communicators;

  Definitions(String machine, long lengthPs) {
    file.define(
        CLOCK, new Chunks.Fields().numbers(Picos.PER_SECOND, 0, lengthPs, Chunks.UNDEFINED));
    file.define(
        TREE_NODE,
        new Chunks.Fields().numbers(0, string(machine), string("machine"), Chunks.UNDEFINED));
  }

  private int string(String text) {
    return strings.computeIfAbsent(
        text,
        _ -> {
          file.define(STRING, new Chunks.Fields().numbers(strings.size()).text(text));
          return strings.size();
        });
  }

  void addRank(int location, int rank, String nodeId, long events) {
    int node =
        nodes.computeIfAbsent(
            nodeId,
            _ -> {
              file.define(
                  TREE_NODE,
                  new Chunks.Fields()
                      .numbers(nodes.size() + 1L, string(nodeId), string("node"), 0));
              return nodes.size() + 1;
            });
    file.define(
        LOCATION_GROUP,
        new Chunks.Fields()
            .numbers(location, string("MPI Rank " + rank))
            .choice(PROCESS)
            .numbers(node, Chunks.UNDEFINED));
    file.define(
        LOCATION,
        new Chunks.Fields()
            .numbers(location, string("Master thread"))
            .choice(THREAD)
            .numbers(events, location));
  }

  int region(CallLine call, Role role) {
    return regions.computeIfAbsent(
        new Region(call, role),
        _ -> {
          int colon = call.line().lastIndexOf(':');
          long line = colon < 0 ? 0 : Long.parseLong(call.line().substring(colon + 1));
          int name = string(call.name());
          file.define(
              REGION,
              new Chunks.Fields()
                  .numbers(regions.size(), name, string(""))
                  .choice(role.oldNumber)
                  .numbers(string(call.line().substring(0, Math.max(0, colon))), line, line, name)
                  .choice(role.number)
                  .choice(call.name().startsWith("MPI_") ? MPI : USER)
                  .numbers(0));
          return regions.size();
        });
  }

  /** Says which locations are MPI's ranks. It comes before any communicator. */
  void addWorld(int locations) {
    group(OLD_ALL_RANKS, ALL_RANKS, IntStream.range(0, locations).toArray());
  }

  /** Communicators are numbered from 0 as they come. */
  void addCommunicator(String name, int[] members) {
    int group = group(OLD_SOME_RANKS, SOME_RANKS, members);
    file.define(
        COMMUNICATOR,
        new Chunks.Fields().numbers(communicators++, string(name), group, Chunks.UNDEFINED, 0));
  }

  private int group(int oldType, int type, int[] members) {
    file.define(
        GROUP,
        new Chunks.Fields()
            .numbers(groups, string(""))
            .choice(oldType)
            .numbers(members.length)
            .numbers(Arrays.stream(members).asLongStream().toArray())
            .choice(type)
            .choice(MPI)
            .numbers(0));
    return groups++;
  }
}
