package org.fujizuka.mpi.internal.collective;

import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.NodeTree.Edge;
import org.fujizuka.mpi.internal.group.Box;
import org.fujizuka.mpi.internal.group.Footprint;
import org.jspecify.annotations.Nullable;

/**
 * The Tofu broadcasts and reductions. The vector is cut into a part for each tree, and each part is
 * pipelined through its own. A node's ranks take turns to lead the trees, and the others of the
 * node hang below the leader.
 */
public final class Forest {
  private static final int FAN_OUT_IN_NODE = 3;

  /** Makes a node's place in each tree, from the root's node and its own. */
  @FunctionalInterface
  interface Trees {
    List<NodeTree> at(int rootNode, int node);
  }

  private final Team team;
  private final Operands operands;
  private final Footprint footprint;
  private final int rootNode;
  private final List<NodeTree> trees;
  private final Parts parts;

  private Forest(Team team, Operands operands, Trees shape) {
    this.team = team;
    this.operands = operands;
    footprint = team.footprint();
    rootNode = footprint.nodeOf(operands.root());
    trees = shape.at(rootNode, footprint.nodeOf(team.rank()));
    parts = Parts.even(operands.data(), trees.size(), team.elementBytes());
  }

  /** A tree for each axis, and if {@code mirrored} one for each direction. */
  static Forest trinaryx(Team team, Operands operands, boolean mirrored) {
    Box box = team.footprint().logical().orElseThrow();
    return new Forest(
        team,
        operands,
        (root, node) ->
            IntStream.range(0, box.axes() * (mirrored ? 2 : 1))
                .mapToObj(
                    tree ->
                        NodeTree.trinaryx(
                            box, root, node, tree % box.axes(), tree < box.axes() ? 1 : -1))
                .toList());
  }

  static Forest binary(Team team, Operands operands, Box box) {
    return new Forest(team, operands, (root, node) -> List.of(NodeTree.binary(box, root, node)));
  }

  void bcast() {
    team.interleave(lanes(tree -> new Downward(tree, ranks(tree, true))));
  }

  void reduce() {
    team.interleave(lanes(tree -> new Upward(tree, ranks(tree, false))));
    for (int tree = 0; tree < trees.size(); tree++) {
      int top = leader(rootNode, tree, false);
      if (top != operands.root() && team.rank() == top) {
        team.send(parts.get(tree), operands.root());
      } else if (top != operands.root() && team.rank() == operands.root()) {
        team.recv(parts.get(tree), top);
      }
    }
  }

  void allreduce() {
    team.interleave(lanes(tree -> new Upward(tree, ranks(tree, false))));
    team.interleave(lanes(tree -> new Downward(tree, ranks(tree, false))));
  }

  private List<Team.Lane> lanes(IntFunction<Team.Lane> lane) {
    return IntStream.range(0, trees.size()).mapToObj(lane).toList();
  }

  private int leader(int node, int tree, boolean rootLeads) {
    return rootLeads && node == rootNode
        ? operands.root()
        : footprint.rankAt(node, tree % footprint.ranksOn(node));
  }

  /** This rank's place in a tree, with ranks at the edges' ends. */
  private NodeTree ranks(int tree, boolean rootLeads) {
    int node = footprint.nodeOf(team.rank());
    int local = footprint.ranksOn(node);
    int first = footprint.indexOnNode(leader(node, tree, rootLeads));
    int v = Math.floorMod(footprint.indexOnNode(team.rank()) - first, local);
    UnaryOperator<Edge> toLeader = edge -> new Edge(leader(edge.to(), tree, rootLeads), edge.tni());
    IntFunction<Edge> inNode =
        other -> new Edge(footprint.rankAt(node, (first + other) % local), 0);
    List<Edge> down =
        Stream.concat(
                v == 0 ? trees.get(tree).down().stream().map(toLeader) : Stream.empty(),
                IntStream.range(
                        FAN_OUT_IN_NODE * v + 1, Math.min(local, FAN_OUT_IN_NODE * (v + 1) + 1))
                    .mapToObj(inNode))
            .toList();
    Edge up = trees.get(tree).up();
    return new NodeTree(
        v > 0 ? inNode.apply((v - 1) / FAN_OUT_IN_NODE) : up == null ? null : toLeader.apply(up),
        down);
  }

  /** One part on its way through its tree. */
  private abstract class Pipeline implements Team.Lane {
    final NodeTree place;
    final Segments segments;
    private final int tree;
    int index;

    Pipeline(int tree, NodeTree place) {
      this.tree = tree;
      this.place = place;
      segments = Segments.of(team, parts.get(tree), operands.segmentBytes());
    }

    int tag() {
      return index * trees.size() + tree;
    }
  }

  private final class Downward extends Pipeline {
    private boolean expected;

    Downward(int tree, NodeTree place) {
      super(tree, place);
    }

    @Override
    public Team.@Nullable Transfer advance() {
      for (; index < segments.count(); index++) {
        Buffer segment = segments.get(index);
        if (place.up() != null && !expected) {
          expected = true;
          return team.expect(segment, place.up().to(), tag());
        }
        expected = false;
        for (Edge child : place.down()) {
          team.put(segment, child.to(), tag(), child.tni());
        }
      }
      return null;
    }
  }

  private final class Upward extends Pipeline {
    private final Buffer inbox;
    private int asked;

    Upward(int tree, NodeTree place) {
      super(tree, place);
      inbox = team.scratch(place.down().isEmpty() ? 0 : segments.bytes());
    }

    @Override
    public Team.@Nullable Transfer advance() {
      for (; index < segments.count(); index++, asked = 0) {
        Buffer segment = segments.get(index);
        if (asked > 0) {
          team.combine(inbox, segment);
        }
        if (asked < place.down().size()) {
          // The node's own ranks are listed last, and are ready first.
          return team.expect(inbox, place.down().reversed().get(asked++).to(), tag());
        } else if (place.up() != null) {
          team.put(segment, place.up().to(), tag(), place.up().tni());
        }
      }
      return null;
    }
  }
}
