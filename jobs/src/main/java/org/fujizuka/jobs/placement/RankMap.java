package org.fujizuka.jobs.placement;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.fujizuka.jobs.allocation.Allocation;
import org.fujizuka.jobs.allocation.Shape;
import org.fujizuka.jobs.pjsub.OptionValue;
import org.fujizuka.jobs.pjsub.PjsubOptions;

/** The {@code --mpi} parameters, checked: how many ranks a job may start, and where each goes. */
public final class RankMap {
  private final Allocation allocation;
  private final Shape shape;
  private final int processes;
  private final int perNode;
  private final boolean byNode;

  /** The positions of the shape in the order in which they get ranks. */
  private final int[] positions;

  public RankMap(PjsubOptions options, Allocation allocation, int cores, Path directory) {
    this.allocation = allocation;
    shape =
        options
            .get("shape")
            .map(setting -> subShape(setting, allocation.shape()))
            .orElse(allocation.shape());
    String full = "A node runs at most " + cores + " processes.";
    Optional<Integer> total =
        options.get("proc").map(setting -> setting.count((long) cores * shape.count(), full));
    Optional<OptionValue> capSetting = options.get("max-proc-per-node");
    Optional<Integer> cap = capSetting.map(setting -> setting.count(cores, full));
    processes = total.orElse(shape.count() * cap.orElse(1));
    int needed = Math.ceilDiv(processes, shape.count());
    int chosen = cap.orElse(needed);
    if (chosen < needed) {
      throw capSetting.orElseThrow().below(needed, "Raise it, or lower proc=" + processes + ".");
    }
    Optional<OptionValue> chip = options.get("rank-map-bychip");
    Optional<OptionValue> node = options.get("rank-map-bynode");
    if (chip.isPresent() && node.isPresent()) {
      throw node.get().invalidWith("rank-map-bychip", "rank-map-bynode", "Keep one of them.");
    }
    byNode = node.isPresent();
    int[] order = order(chip.or(() -> node).filter(setting -> !setting.value().isEmpty()));
    Optional<Hostfile> hostfile =
        options.get("rank-map-hostfile").map(setting -> new Hostfile(setting, directory, shape));
    positions =
        hostfile
            .map(file -> byNode ? file.byNode(processes, cap.orElse(cores)) : file.byChip())
            .orElseGet(
                () ->
                    IntStream.range(0, shape.count())
                        .map(step -> shape.position(shape.coordinates(step, order)))
                        .toArray());

    perNode =
        byNode && hostfile.isPresent() ? Math.max(chosen, place(processes).mostPerNode()) : chosen;
  }

  public RankMap(RankMap other, Allocation moved) {
    allocation = moved;
    shape = other.shape;
    processes = other.processes;
    perNode = other.perNode;
    byNode = other.byNode;
    positions = other.positions;
  }

  private int nodeAt(int position) {
    return allocation.nodes()[allocation.shape().position(shape.coordinates(position))];
  }

  public int[] nodesByPosition() {
    return IntStream.range(0, shape.count()).map(this::nodeAt).toArray();
  }

  private static Shape subShape(OptionValue setting, Shape whole) {
    Shape shape = Shape.parse(setting, setting.value(), whole.dimensions());
    if (shape.dimensions() != whole.dimensions()
        || IntStream.range(0, shape.dimensions())
            .anyMatch(i -> shape.length(i) > whole.length(i))) {
      throw setting.invalid(
          "It needs the dimensions of node=" + whole + ", and no length greater than there.");
    }
    return shape;
  }

  private int[] order(Optional<OptionValue> given) {
    int[] plain = IntStream.range(0, shape.dimensions()).toArray();
    if (given.isEmpty()) {
      return plain;
    }
    String letters = "XYZW".substring(0, Math.min(4, shape.dimensions()));
    int[] order =
        given.get().value().toUpperCase(Locale.ROOT).chars().map(letters::indexOf).toArray();
    if (plain.length == 1) {
      throw given.get().invalid("A 1D job takes no order.");
    } else if (!Arrays.equals(Arrays.stream(order).sorted().toArray(), plain)) {
      throw given.get().invalid("The order has each letter of " + letters + " once.");
    }
    return order;
  }

  /** The shape that {@code mpiexec} starts processes on. */
  public Shape shape() {
    return shape;
  }

  /** The most ranks that one {@code mpiexec} may start. */
  public int processes() {
    return processes;
  }

  public int perNode() {
    return perNode;
  }

  /** Places the job's first ranks. */
  public Placement place(int ranks) {
    return new Placement(allocation.block().nodes(), nodesFor(new int[] {ranks}));
  }

  /**
   * Returns the node of each rank, given each program's number of ranks. Different programs do not
   * share a node.
   */
  public int[] nodesFor(int[] counts) {
    IntStream.Builder nodes = IntStream.builder();
    int first = 0;
    for (int count : counts) {
      int used = counts.length == 1 ? positions.length : Math.ceilDiv(count, perNode);
      for (int rank = 0; rank < count; rank++) {
        nodes.add(
            nodeAt(
                positions[(first + (byNode ? rank % used : rank / perNode)) % positions.length]));
      }
      first += used;
    }
    return nodes.build().toArray();
  }
}
