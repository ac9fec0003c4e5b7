package org.fujizuka.config.mpi;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The collectives whose algorithm is chosen, each with those that are modelled. */
public enum Collective {
  BARRIER("4 bruck, 3 recursive_doubling, 5 two_proc, 400 two_level, 401 slots"),
  BCAST(
      "1 basic_linear, 2 chain, 3 pipeline, 4 split_binary_tree, 5 binary_tree, 6 binomial, 100"
          + " trinaryx6, 101 bintree3d, 102 trinaryx3, 103 bintree6d, 400 two_level, 401"
          + " scatter_doubling, 402 scatter_ring"),
  REDUCE(
      "1 linear, 2 chain, 3 pipeline, 4 binary, 5 binomial, 6 in-order_binary, 100 trinaryx6, 101"
          + " trinaryx3, 400 two_level, 401 rabenseifner"),
  GATHER("1 basic_linear, 2 binomial, 100 simple"),
  GATHERV("1 default, 100 simple"),
  ALLREDUCE(
      "1 basic_linear, 2 nonoverlapping, 3 recursive_doubling, 4 ring, 100 rdbc, 101 trinaryx6, 102"
          + " trinaryx3, 400 two_level, 401 slots, 402 rabenseifner"),
  ALLTOALL(
      "1 linear, 2 pairwise, 3 modified_bruck, 100 doublespread, 101 blacc3d, 102 blacc6d, 103"
          + " crp, 400 batches"),
  ALLTOALLV("1 basic_linear, 2 pairwise, 100 doublespread"),
  ALLGATHER(
      "1 linear, 2 bruck, 3 recursive_doubling, 4 ring, 5 neighbor, 100 gtbc, 101 3dtorus_fm, 102"
          + " 3dtorus_sm"),
  ALLGATHERV("1 default, 2 bruck, 3 ring, 4 neighbor, 100 gtvbc, 101 3dtorus_fm, 102 3dtorus_sm"),
  ALLTOALLW("1 basic_linear"),
  SCATTER("1 basic_linear, 2 binomial, 300 use_bcast"),
  SCATTERV("1 basic_linear"),
  REDUCE_SCATTER("1 non-overlapping, 2 recursive_halving, 3 ring"),
  REDUCE_SCATTER_BLOCK("1 basic_linear"),
  SCAN("1 linear, 2 recursive_doubling"),
  EXSCAN("1 linear, 2 recursive_doubling");

  /** An MPI library, which has the common algorithms and its own. */
  public enum Family {
    FUJITSU,
    MPICH;

    public boolean has(Algorithm algorithm) {
      return algorithm.number < 100 || (algorithm.number >= 400) == (this == MPICH);
    }
  }

  /**
   * An algorithm, with its number in the statistics: Open MPI's, from 100 Fujitsu's, or from 400
   * MPICH's.
   */
  public record Algorithm(String name, int number) {
    public boolean isTofu() {
      return number / 100 == 1;
    }
  }

  @SuppressWarnings("ImmutableEnumChecker") // The list cannot be changed.
  private final List<Algorithm> algorithms;

  Collective(String declared) {
    algorithms =
        Arrays.stream(declared.split(", ", -1))
            .map(each -> each.split(" ", 2))
            .map(words -> new Algorithm(words[1], Integer.parseInt(words[0])))
            .toList();
  }

  /** The first is applicable to every call. */
  public List<Algorithm> algorithms() {
    return algorithms;
  }

  /** By its name, one of the short names that Fujitsu's guide allows, or its number. */
  public Optional<Algorithm> algorithm(String word) {
    String name =
        word.replace("trix", "trinaryx")
            .replaceFirst("^bin(?=[36]d$)", "bintree")
            .replaceFirst("^3dtorus$", "3dtorus_fm");
    return algorithms.stream()
        .filter(each -> each.name().equals(name) || Integer.toString(each.number()).equals(name))
        .findFirst();
  }

  /** As in the names of MCA parameters. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** As in the statistics. */
  public String title() {
    return name().charAt(0) + key().substring(1);
  }
}
