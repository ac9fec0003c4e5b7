package org.fujizuka.mpi.internal.collective;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.fujizuka.config.mca.Mca;
import org.fujizuka.config.mpi.Collective;
import org.fujizuka.config.mpi.CollectiveCosts;
import org.fujizuka.kernel.Fiber;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.collective.MemoryWorld.Channel;
import org.fujizuka.mpi.internal.collective.MemoryWorld.End;
import org.fujizuka.mpi.internal.data.Packing;
import org.fujizuka.mpi.internal.group.Footprint;
import org.fujizuka.mpi.internal.group.Members;

/** One rank of a {@link MemoryWorld}, as the team of an algorithm. */
final class MemoryTeam implements Team {
  private final MemoryWorld world;
  private final MemoryWorld.Rank self;
  private final Members members;
  private final Elements elements;

  /** The team that counts this one's scratch space. */
  private MemoryTeam account = this;

  private long heldBytes;
  private long mostHeldBytes;

  MemoryTeam(MemoryWorld world, MemoryWorld.Rank self, Members members, Elements elements) {
    this.world = world;
    this.self = self;
    this.members = members;
    this.elements = elements;
  }

  /** The most scratch space that it has held, apart from that of nested collectives. */
  long mostHeldBytes() {
    return mostHeldBytes;
  }

  @Override
  public int rank() {
    return members.rankOf(self.number);
  }

  @Override
  public int size() {
    return members.size();
  }

  @Override
  public Footprint footprint() {
    return members.footprint();
  }

  @Override
  public CollectiveCosts costs() {
    return world.machine.collectives();
  }

  @Override
  public Mca mca() {
    return world.machine.mca();
  }

  @Override
  public int tnis() {
    return world.machine.network().tnis();
  }

  @Override
  public long elementBytes() {
    return elements == Elements.BYTES ? 1 : Long.BYTES;
  }

  @Override
  public boolean isCommutative() {
    return elements != Elements.ORDERED;
  }

  @Override
  public boolean hasBuiltInOperation() {
    return elements != Elements.ORDERED;
  }

  @Override
  public boolean hasPredefinedTypes() {
    return true;
  }

  @Override
  public boolean hasSameCounts() {
    return true;
  }

  @Override
  public Team ofNode() {
    int node = footprint().nodeOf(rank());
    return among(
        IntStream.range(0, footprint().ranksOn(node))
            .map(index -> footprint().rankAt(node, index)));
  }

  @Override
  public Team ofLeaders() {
    return among(IntStream.range(0, footprint().nodes()).map(node -> footprint().rankAt(node, 0)));
  }

  private Team among(IntStream ranks) {
    MemoryTeam some =
        new MemoryTeam(world, self, world.groups.of(ranks.map(members::world).toArray()), elements);
    some.account = account;
    return some;
  }

  @Override
  public Team inSlots() {
    return this;
  }

  @Override
  public Team.Transfer isend(Buffer data, int peer) {
    return world.send(
        self, new Channel(self.number, members.world(peer), OptionalInt.empty()), data);
  }

  @Override
  public Team.Transfer irecv(Buffer data, int peer) {
    return world.receive(new Channel(members.world(peer), self.number, OptionalInt.empty()), data);
  }

  @Override
  public Team.Transfer put(Buffer data, int peer, int tag, int tni) {
    world.send(
        self,
        new Channel(self.number, members.world(peer), OptionalInt.of(tag)),
        Packing.packed(data));
    End left = new End(data);
    left.done = true;
    return left;
  }

  @Override
  public Team.Transfer deliver(Buffer data, int peer, int tag, int tni) {
    return put(data, peer, tag, tni);
  }

  @Override
  public Team.Transfer expect(Buffer data, int peer, int tag) {
    return world.receive(new Channel(members.world(peer), self.number, OptionalInt.of(tag)), data);
  }

  @Override
  public void await(Team.Transfer transfer) {
    End end = (End) transfer;
    while (!end.done) {
      Fiber.pause();
    }
    self.steps = Math.max(self.steps, end.steps);
    self.reachedFrom.or(end.reachedFrom);
  }

  @Override
  public Pipeline interleaving(List<? extends Pipeline> pipelines) {
    Map<Pipeline, End> waiting = new LinkedHashMap<>();
    pipelines.forEach(pipeline -> advance(pipeline, waiting));
    while (!waiting.isEmpty()) {
      Fiber.pause();
      for (Pipeline pipeline : pipelines) {
        End end = waiting.get(pipeline);
        if (end != null && end.done) {
          await(waiting.remove(pipeline));
          advance(pipeline, waiting);
        }
      }
    }
    return Pipeline.ended();
  }

  private void advance(Pipeline pipeline, Map<Pipeline, End> waiting) {
    while (pipeline.advance() instanceof End next) {
      if (!next.done) {
        waiting.put(pipeline, next);
        return;
      }
      await(next);
    }
  }

  @Override
  public Buffer staging(long bytes) {
    return Packing.allocate(bytes, true);
  }

  @Override
  public void hold(long bytes) {
    account.heldBytes += bytes;
    account.mostHeldBytes = Math.max(account.mostHeldBytes, account.heldBytes);
  }

  @Override
  public void copy(Buffer from, Buffer to) {
    Packing.copy(from, to);
  }

  @Override
  public void combine(Buffer left, Buffer right) {
    MemorySegment from = requireNonNull(left.memory());
    MemorySegment to = requireNonNull(right.memory());
    ValueLayout.OfLong element = ValueLayout.JAVA_LONG_UNALIGNED;
    for (long at = 0; at < right.bytes(); at += Long.BYTES) {
      to.set(element, at, elements.combine(from.get(element, at), to.get(element, at)));
    }
  }

  @Override
  public void spend(long picos) {
    self.spentPs += picos;
  }

  @Override
  public void handleBlocks(long blocks) {
    spend(blocks * costs().blockPs());
  }

  @Override
  public Pipeline nested(Collective collective, Operands operands) {
    MemoryTeam nested = new MemoryTeam(world, self, members, elements);
    return world.selector.chooseByRules(nested, collective, operands).start(nested, operands);
  }
}
