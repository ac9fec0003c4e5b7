package org.fujizuka.jobs.allocation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.fujizuka.config.Machine;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.config.site.Site;
import org.fujizuka.config.torus.Block;
import org.fujizuka.config.torus.Folding;
import org.fujizuka.config.torus.Folding.Closing;
import org.fujizuka.config.torus.Topology;
import org.fujizuka.jobs.allocation.BlockFit.Fit;
import org.fujizuka.jobs.input.Findings;

/**
 * Chooses a job's nodes on an empty machine. The block starts at the origin, which is also the
 * corner of a rack.
 */
public final class Allocator {
  private final Machine machine;
  private final Topology topology;
  private final NodeRequest request;
  private final Shape shape;
  private final BlockFit search;
  private final int[] granule;
  private final Findings findings;

  public Allocator(Machine machine, Site.Group group, NodeRequest request, Findings findings) {
    this.machine = machine;
    this.topology = machine.topology();
    this.request = request;
    this.shape = request.shape();
    this.findings = findings;
    boolean shelves = group.wholeShelves() || request.isIoExclusive();
    granule = shelves ? machine.packaging().shelfExtents() : topology.unitExtents();
    search = new BlockFit(topology, granule);
  }

  /** With a seed, a {@code noncont} job is scattered as on a busy machine. */
  public Allocation allocate(OptionalLong scatterSeed) {
    if (scatterSeed.isPresent() && request.mode() != Site.Mode.NONCONT) {
      warn("only a noncont job is scattered, so the seed has no effect.");
    }
    return switch (request.mode()) {
      case TORUS -> torus();
      case MESH -> mesh();
      case NONCONT ->
          scatterSeed.isPresent()
              ? scattered(scatterSeed.getAsLong())
              : line("the best case; --scatter SEED spreads the nodes as on a busy machine");
    };
  }

  /** The nodes that a torus of another shape would be charged for, if it fits. */
  Optional<Integer> charge(Shape other) {
    return (other.dimensions() < topology.logicalAxes().size()
            ? search.refolded(other)
            : request.forbidsRotation() ? search.upright(other) : search.rotated(other))
        .map(fit -> fit.block().nodes());
  }

  private boolean hasEveryDimension() {
    return shape.dimensions() == topology.logicalAxes().size();
  }

  private Allocation torus() {
    if (shape.dimensions() == 1 && shape.count() == 1) {
      return line("");
    }
    Fit fit =
        hasEveryDimension()
            ? fitAllDimensions()
            : search
                .refolded(shape)
                .or(
                    () ->
                        search
                            .refoldedOpen(shape)
                            .filter(
                                _ ->
                                    Arrays.stream(shape.lengths()).allMatch(length -> length <= 3)))
                .orElseThrow(this::tooLarge);
    if (fit.closings(Closing.TWO_HOPS) > 0
        || (!hasEveryDimension() && fit.closings(Closing.FAR) > 0)) {
      warn(
          "an odd length of "
              + shape
              + " cannot close in one hop, so its last and first nodes are two hops apart.");
    }
    Shape allocated = new Shape(fit.block().logicalShape());
    String caveat = hasEveryDimension() ? "" : "the smallest block that fits, so a lower bound";
    return allocation(fit.block(), layOut(fit, true), allocated, caveat);
  }

  private Fit fitAllDimensions() {
    boolean strict = request.forbidsRotation();
    Optional<Fit> upright = search.upright(shape);
    if (upright.isPresent() && (strict || request.mode() == Site.Mode.MESH)) {
      return upright.get();
    }
    Optional<Fit> rotated = search.rotated(shape);
    Fit fit = rotated.or(() -> search.refolded(shape)).orElseThrow(this::tooLarge);
    if (strict || rotated.isEmpty()) {
      warn(
          shape
              + " does not fit the machine's "
              + wholeShape()
              + " as written, so it is "
              + (rotated.isPresent() ? "rotated" : "refolded")
              + ". "
              + machine.title()
              + " may refuse it.");
    }
    return fit;
  }

  private Allocation mesh() {
    if (shape.dimensions() == 1) {
      return line("");
    }
    if (hasEveryDimension() || shape.dimensions() > 2) {
      Fit fit = fitAllDimensions();
      return allocation(fit.block(), layOut(fit, false), shape, "");
    }
    // PJM rounds one side up, and reports it as Y unless it had to turn the shape.
    int multiple = machine.site().mesh2dMultiple();
    Shape plain = padded(shape.length(1), Math.ceilDiv(shape.length(0), multiple) * multiple);
    Shape turned = padded(Math.ceilDiv(shape.length(1), multiple) * multiple, shape.length(0));
    Shape allocated = turned.count() < plain.count() ? turned : plain;
    Fit fit =
        search
            .upright(allocated)
            .map(
                flat ->
                    new Fit(flat.block(), List.of(flat.axes().get(1), flat.axes().get(0)), shape))
            .or(() -> search.refolded(shape))
            .or(() -> search.refoldedOpen(shape))
            .orElseThrow(this::tooLarge);
    return allocation(fit.block(), layOut(fit, false), allocated, "");
  }

  private Shape padded(int x, int y) {
    int[] lengths = new int[topology.logicalAxes().size()];
    Arrays.fill(lengths, 1);
    lengths[0] = x;
    lengths[1] = y;
    return new Shape(lengths);
  }

  /** Allocates exactly the nodes asked for, along a path through a compact block. */
  private Allocation line(String caveat) {
    Block block = search.compact(shape.count()).orElseThrow(this::tooLarge);
    int[] everyAxis = IntStream.range(0, topology.dimensions()).toArray();
    return allocation(block, Folding.path(block, everyAxis, shape.count()), shape, caveat);
  }

  /** Draws random nodes from a run of Tofu units that fills the first axis first. */
  private Allocation scattered(long seed) {
    int units = Math.ceilDiv(shape.count(), topology.unitNodes()) * machine.site().scatterFactor();
    int[] used = topology.unitExtents();
    int[] routed = used.clone();
    for (int axis = 0; axis < used.length; axis++) {
      Topology.Axis whole = topology.axis(axis);
      if (!whole.inUnit()) {
        used[axis] = Math.min(units, whole.length());
        units = Math.ceilDiv(units, used[axis]);
        // Such a job's routes are not confined: past half a ring, the other way round is shorter.
        routed[axis] =
            whole.ring() && 2 * used[axis] > whole.length() ? whole.length() : used[axis];
      }
    }
    Block block = new Block(topology, routed);
    List<Integer> free =
        IntStream.range(0, block.nodes())
            .filter(
                node ->
                    IntStream.range(0, used.length)
                        .allMatch(axis -> block.coordinate(node, axis) < used[axis]))
            .boxed()
            .collect(Collectors.toCollection(ArrayList::new));
    if (free.size() < shape.count()) {
      throw tooLarge();
    }
    Collections.shuffle(free, new Random(seed));
    int[] nodes = free.stream().limit(shape.count()).mapToInt(Integer::intValue).sorted().toArray();
    return allocation(block, nodes, shape, "scattered with seed " + seed);
  }

  private int[] layOut(Fit fit, boolean rings) {
    int[] nodes = new int[shape.count()];
    int stride = 1;
    for (int dimension = 0; dimension < shape.dimensions(); dimension++) {
      int length = shape.length(dimension);
      int[] axes = fit.axes().get(dimension);
      int[] offsets =
          rings ? Folding.ring(fit.block(), axes, length) : Folding.path(fit.block(), axes, length);
      for (int position = 0; position < nodes.length; position++) {
        nodes[position] += offsets[position / stride % length];
      }
      stride *= length;
    }
    return nodes;
  }

  private Allocation allocation(Block block, int[] nodes, Shape allocated, String caveat) {
    return new Allocation(
        block,
        block,
        request.startsAtRack() ? machine.packaging().rackExtents() : granule,
        shape,
        request.mode(),
        nodes,
        allocated.count(),
        shape.counted() + request.suffix(),
        allocated.counted() + request.suffix(),
        caveat);
  }

  private Shape wholeShape() {
    return new Shape(topology.whole().logicalShape());
  }

  private BadInput tooLarge() {
    return request
        .setting()
        .invalid(
            "It cannot be folded into the machine's " + wholeShape() + ". Choose another shape.");
  }

  private void warn(String message) {
    findings.warn(request.setting().line(), message);
  }
}
