package org.fujizuka.mpi.internal.collective;

import java.util.EnumSet;
import java.util.Set;
import org.fujizuka.config.mpi.Collective;
import org.fujizuka.mpi.internal.group.Box;
import org.fujizuka.mpi.internal.group.Footprint;
import org.jspecify.annotations.Nullable;

/**
 * What keeps an algorithm from a call, by the conditions of Fujitsu's guide, Open MPI and MPICH.
 */
public final class Applicability {
  private static final Set<Collective> REDUCTIONS =
      EnumSet.of(Collective.REDUCE, Collective.ALLREDUCE, Collective.REDUCE_SCATTER);
  private static final Set<String> KEEPING_ORDER =
      Set.of(
          "linear",
          "basic_linear",
          "in-order_binary",
          "nonoverlapping",
          "non-overlapping",
          "recursive_doubling",
          "slots");
  private static final Set<String> ON_ANY_NODES = Set.of("doublespread", "simple", "crp");

  private Applicability() {}

  /** The algorithm that Open MPI runs when this one is chosen, which is mostly itself. */
  public static String inEffect(
      Collective collective, String name, Team team, Operands operands, boolean sameCount) {
    return switch (name) {
      case "split_binary_tree" -> sameCount ? name : "binary_tree";
      case "scatter_doubling" -> Integer.bitCount(team.size()) == 1 ? name : "scatter_ring";
      case "rabenseifner" ->
          operands.data().bytes() >= Integer.highestOneBit(team.size()) * team.elementBytes()
              ? name
              : collective == Collective.REDUCE ? "binomial" : "recursive_doubling";
      case "neighbor" -> team.size() % 2 == 0 ? name : "ring";
      case "recursive_doubling" ->
          collective == Collective.ALLGATHER && Integer.bitCount(team.size()) > 1 ? "bruck" : name;
      case "ring" ->
          collective == Collective.ALLREDUCE
                  && operands.data().bytes() < team.size() * team.elementBytes()
              ? "recursive_doubling"
              : name;
      default -> name;
    };
  }

  /** What the call lacks, or null. A Tofu algorithm also needs a predefined type on every rank. */
  public static @Nullable String lack(
      Collective collective, Collective.Algorithm algorithm, Team team) {
    String name = algorithm.name();
    if (REDUCTIONS.contains(collective) && !team.isCommutative() && !KEEPING_ORDER.contains(name)) {
      return "an operation that may be reordered";
    } else if (!algorithm.isTofu() || ON_ANY_NODES.contains(name)) {
      return lackOfTeam(name, team);
    }
    Box box = team.footprint().logical().orElse(null);
    return box == null || box.axes() == 0
        ? "several nodes that fill a box"
        : lackOfBox(name, box, team);
  }

  private static @Nullable String lackOfTeam(String name, Team team) {
    return switch (name) {
      case "two_proc" -> team.size() == 2 ? null : "2 ranks";
      case "crp" -> team.footprint().nodes() == 1 ? null : "all ranks on one node";
      case "two_level" ->
          team.footprint().nodes() > 1 && team.footprint().mostPerNode() > 1
              ? null
              : "several nodes, and several ranks on one";
      case "slots", "rabenseifner" -> team.hasBuiltInOperation() ? null : "a predefined operation";
      default -> null;
    };
  }

  private static @Nullable String lackOfBox(String name, Box box, Team team) {
    Footprint footprint = team.footprint();
    if ((name.equals("trinaryx6") || name.equals("bintree6d")) && team.tnis() < 2 * box.axes()) {
      return "two TNIs for each dimension";
    } else if (name.equals("trinaryx6") && box.lengths().anyMatch(length -> length == 2)) {
      return "no axis of length 2";
    } else if (name.equals("blacc3d")
        && box.lengths().filter(length -> length % 2 == 0).count() < 3) {
      return "three axes of even length";
    } else if ((name.startsWith("blacc") || name.startsWith("3dtorus"))
        && footprint.leastPerNode() != footprint.mostPerNode()) {
      return "as many ranks on each node";
    }
    return null;
  }

  /** Whether it puts from buffer to buffer, which must first be registered with the TNIs. */
  public static boolean registersBuffers(Collective.Algorithm algorithm) {
    return algorithm.isTofu()
        && !algorithm.name().endsWith("bc")
        && !algorithm.name().equals("crp");
  }
}
