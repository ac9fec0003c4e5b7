package org.fujizuka.mpi.internal.collective.tofu;

import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.Algorithm;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Parts;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.Segments;
import org.fujizuka.mpi.internal.collective.Team;
import org.fujizuka.mpi.internal.collective.tofu.NodeTree.Edge;
import org.fujizuka.mpi.internal.group.Box;
import org.fujizuka.mpi.internal.group.Footprint;
import org.jspecify.annotations.Nullable;

/**
 * The Tofu broadcasts and reductions, on one or several spanning trees of the nodes. The vector is
 * cut into a part for each tree, and each part is pipelined through its tree. A node's ranks take
 * turns to lead the trees, and the node's other ranks form a subtree below the leader.
 */
public final class Forest {
  /** A set of spanning trees. */
  @FunctionalInterface
  interface Trees {
    /** Returns a node's place in each tree. */
    List<NodeTree> at(Footprint nodes, int rootNode, int node);
  }

  /** A tree for each of the job's axes. */
  public static final Trees TRINARYX3 = (nodes, root, node) -> trinaryx(nodes, root, node, 1);

  /** A tree for each of the job's axes in each direction. */
  public static final Trees TRINARYX6 = (nodes, root, node) -> trinaryx(nodes, root, node, 2);

  private final Team team;
  private final Operands operands;
  private final Footprint footprint;
  private final int rootNode;
  private final List<NodeTree> trees;
  private final Parts parts;

  private Forest(Team team, Operands operands, Trees shape) {
    team.registerBuffers();
    this.team = team;
    this.operands = operands;
    footprint = team.footprint();
    rootNode = footprint.nodeOf(operands.root());
    trees = shape.at(footprint, rootNode, footprint.nodeOf(team.rank()));
    parts = Parts.even(operands.data(), trees.size(), team.elementBytes());
  }

  private static List<NodeTree> trinaryx(Footprint nodes, int root, int node, int directions) {
    Box box = Axes.LOGICAL.box(nodes);
    return IntStream.range(0, box.axes() * directions)
        .mapToObj(
            tree ->
                NodeTree.trinaryx(box, root, node, tree % box.axes(), tree < box.axes() ? 1 : -1))
        .toList();
  }

  /** One tree, which is binary along each axis in turn. */
  public static Trees binary(Axes axes) {
    return (nodes, root, node) -> List.of(NodeTree.binary(axes.box(nodes), root, node));
  }

  public static Algorithm.Body bcast(Trees trees) {
    return (team, operands) -> new Forest(team, operands, trees).sendDown(true);
  }

  public static Algorithm.Body reduce(Trees trees) {
    return (team, operands) -> {
      Forest forest = new Forest(team, operands, trees);
      return forest.combineUp().followedBy(forest::passToRoot);
    };
  }

  public static Algorithm.Body allreduce(Trees trees) {
    return (team, operands) -> {
      Forest forest = new Forest(team, operands, trees);
      team.copyFromSendBuffer(operands.data());
      // The broadcast has a set-up of its own.
      return forest
          .combineUp()
          .then(team::registerBuffers)
          .followedBy(() -> forest.sendDown(false));
    };
  }

  private Pipeline sendDown(boolean rootLeads) {
    return forEachTree(tree -> new Downward(tree, ranks(tree, rootLeads)));
  }

  private Pipeline combineUp() {
    return forEachTree(tree -> new Upward(tree, ranks(tree, false)));
  }

  /**
   * Sends each reduced part to the root. A tree ends at one rank of the root's node, which need not
   * be the root itself.
   */
  private Pipeline passToRoot() {
    return Pipeline.repeat(
        0,
        trees.size(),
        tree -> team.passing(parts.get(tree), leader(rootNode, tree, false), operands.root()));
  }

  private Pipeline forEachTree(IntFunction<Pipeline> pipeline) {
    return team.interleaving(IntStream.range(0, trees.size()).mapToObj(pipeline).toList());
  }

  private int leader(int node, int tree, boolean rootLeads) {
    return rootLeads && node == rootNode
        ? operands.root()
        : footprint.rankAt(node, tree % footprint.ranksOn(node));
  }

  /** This rank's place in a tree. The edges of the result lead to ranks, not to nodes. */
  private NodeTree ranks(int tree, boolean rootLeads) {
    int node = footprint.nodeOf(team.rank());
    int local = footprint.ranksOn(node);
    int first = footprint.indexOnNode(leader(node, tree, rootLeads));
    int v = Math.floorMod(footprint.indexOnNode(team.rank()) - first, local);
    int fanOut = team.costs().fanOutInNode();
    UnaryOperator<Edge> toLeader = edge -> new Edge(leader(edge.to(), tree, rootLeads), edge.tni());
    IntFunction<Edge> inNode =
        other -> new Edge(footprint.rankAt(node, (first + other) % local), 0);
    List<Edge> down =
        Stream.concat(
                v == 0 ? trees.get(tree).down().stream().map(toLeader) : Stream.empty(),
                IntStream.range(fanOut * v + 1, Math.min(local, fanOut * (v + 1) + 1))
                    .mapToObj(inNode))
            .toList();
    Edge up = trees.get(tree).up();
    return new NodeTree(
        v > 0 ? inNode.apply((v - 1) / fanOut) : up == null ? null : toLeader.apply(up), down);
  }

  /** One part on its way through its tree. */
  private abstract class Part implements Pipeline {
    final NodeTree place;
    final Segments segments;
    private final int tree;
    int index;

    Part(int tree, NodeTree place) {
      this.tree = tree;
      this.place = place;
      segments = Segments.of(team, parts.get(tree), operands.segmentBytes());
    }

    int tag() {
      return index * trees.size() + tree;
    }
  }

  private final class Downward extends Part {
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
        team.spend(expected ? team.costs().puts().segmentPs() : 0);
        expected = false;
        for (Edge child : place.down()) {
          team.put(segment, child.to(), tag(), child.tni());
        }
      }
      return null;
    }
  }

  private final class Upward extends Part {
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
          team.spend(team.costs().puts().segmentPs());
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
