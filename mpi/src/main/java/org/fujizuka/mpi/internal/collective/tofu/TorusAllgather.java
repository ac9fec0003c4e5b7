package org.fujizuka.mpi.internal.collective.tofu;

import java.util.List;
import java.util.stream.IntStream;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Parts;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.Team;
import org.fujizuka.mpi.internal.data.Packing;
import org.fujizuka.mpi.internal.group.Box;
import org.fujizuka.mpi.internal.group.Footprint;
import org.jspecify.annotations.Nullable;

/**
 * {@code 3dtorus}: each block is cut into a part for each axis and direction. A part goes round the
 * rings of all axes in turn, starting from its own, so every link is busy in every phase. One rank
 * of each node leads each part: it collects the node's pieces, and hands the result to the others.
 */
public final class TorusAllgather implements Pipeline {
  private final Team team;
  private final Footprint footprint;
  private final Box box;
  private final Parts blocks;
  private final int part;
  private final int parts;
  private final long setupPs;
  private final int node;
  private final int perNode;
  private final int leader;

  /** This part of every block, in the order in which the rings join them. */
  private final Parts joined;

  private int collected;
  private int phase;
  private int step;
  private int tag;

  private TorusAllgather(Team team, Box box, Parts blocks, int part, long setupPs) {
    this.team = team;
    this.setupPs = setupPs;
    parts = parts(team, box);
    this.box = box;
    this.blocks = blocks;
    this.part = part;
    footprint = team.footprint();
    node = footprint.nodeOf(team.rank());
    perNode = footprint.mostPerNode();
    leader = footprint.rankAt(node, part % perNode);
    Parts cuts =
        blocks.isEven()
            ? Parts.even(Buffer.ofSize(piece(0).bytes() * team.size()), team.size(), 1)
            : Parts.sized(team.size(), place -> piece(rankAt(place)).bytes());
    team.hold(cuts.whole().bytes());
    joined = cuts.over(team.staging(cuts.whole().bytes()));
    tag = part;
  }

  public static Pipeline start(Team team, Operands operands) {
    return start(team, operands, 0);
  }

  /** {@code 3dtorus_sm}, in which each put has a set-up of its own. */
  public static Pipeline savingMemory(Team team, Operands operands) {
    return start(team, operands, team.costs().puts().savingSetupPs());
  }

  private static Pipeline start(Team team, Operands operands, long setupPs) {
    team.registerBuffers();
    Box box = Axes.LOGICAL.box(team.footprint());
    List<TorusAllgather> pipelines =
        IntStream.range(0, parts(team, box))
            .mapToObj(part -> new TorusAllgather(team, box, operands.parts(), part, setupPs))
            .toList();
    return team.interleaving(pipelines).then(() -> pipelines.forEach(TorusAllgather::unpack));
  }

  /** In a ring of two nodes, both directions have the same link. */
  private static int parts(Team team, Box box) {
    boolean bothWays =
        team.tnis() >= 2 * box.axes() && box.lengths().anyMatch(length -> length > 2);
    return box.axes() * (bothWays ? 2 : 1);
  }

  private Buffer piece(int rank) {
    return Parts.even(blocks.get(rank), parts, 1).get(part);
  }

  private int axis(int inPhase) {
    return (part + inPhase) % box.axes();
  }

  private int rankAt(int place) {
    int there = node;
    int rest = place / perNode;
    for (int each = 0; each < box.axes(); each++) {
      there = box.moved(there, axis(each), rest - box.coordinate(there, axis(each)));
      rest /= box.length(axis(each));
    }
    return footprint.rankAt(there, place % perNode);
  }

  /**
   * The pieces that node {@code by} holds before phase {@code before}, for some ranks of a node.
   */
  private Buffer held(int by, int before, int fromIndex, int indexes) {
    int first = 0;
    int width = 1;
    for (int each = 0, stride = perNode; each < box.axes(); stride *= box.length(axis(each++))) {
      first += each < before ? 0 : stride * box.coordinate(by, axis(each));
      width *= each < before ? box.length(axis(each)) : 1;
    }
    return joined.range(first + fromIndex, first + fromIndex + width * indexes);
  }

  @Override
  public Team.@Nullable Transfer advance() {
    if (team.rank() != leader) {
      if (step++ > 0) {
        return null;
      }
      team.put(piece(team.rank()), leader, part, 0);
      return team.expect(joined.whole(), leader, part);
    }
    while (collected < perNode) {
      int rank = footprint.rankAt(node, collected);
      Buffer place = held(node, 0, collected++, 1);
      if (rank != leader) {
        return team.expect(place, rank, part);
      }
      team.copy(piece(rank), place);
    }
    if (phase < box.axes()) {
      return passOn();
    }
    for (int index = 0; index < perNode; index++) {
      if (footprint.rankAt(node, index) != leader) {
        team.put(joined.whole(), footprint.rankAt(node, index), part, 0);
      }
    }
    return null;
  }

  private Team.Transfer passOn() {
    int axis = axis(phase);
    int sign = part < box.axes() ? 1 : -1;
    team.spend(setupPs + (phase + step > 0 ? team.costs().puts().segmentPs() : 0));
    tag += parts;
    team.put(
        held(box.moved(node, axis, -sign * step), phase, 0, perNode),
        leaderOf(box.moved(node, axis, sign)),
        tag,
        sign > 0 ? axis : axis + box.axes());
    Team.Transfer coming =
        team.expect(
            held(box.moved(node, axis, -sign * (step + 1)), phase, 0, perNode),
            leaderOf(box.moved(node, axis, -sign)),
            tag);
    if (++step == box.length(axis) - 1) {
      phase++;
      step = 0;
    }
    return coming;
  }

  private int leaderOf(int other) {
    return footprint.rankAt(other, part % perNode);
  }

  /** The real puts land in place, so this takes no time. */
  private void unpack() {
    for (int place = 0; place < team.size() && Packing.hasContents(blocks.whole()); place++) {
      Packing.copy(joined.get(place), piece(rankAt(place)));
    }
  }
}
