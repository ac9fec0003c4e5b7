package org.fujizuka.mpi.internal.collective.exchange;

import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Parts;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.Rotation;
import org.fujizuka.mpi.internal.collective.Team;
import org.fujizuka.mpi.internal.data.Packing;

/** A block that must go i ranks ahead takes the steps of 1, 2, 4, and so on that add up to i. */
public final class BruckAlltoall {
  private BruckAlltoall() {}

  public static Pipeline start(Team team, Operands operands) {
    operands.copyOwnBlock(team);
    int size = team.size();
    Parts slots = operands.parts().over(team.scratch(size * operands.parts().get(0).bytes()));
    Rotation.ownFirst(team, operands.parts(), slots.whole());
    return Pipeline.doubling(size, distance -> move(team, slots, distance))
        .then(
            () -> {
              for (int i = 0; i < size && Packing.hasContents(slots.whole()); i++) {
                Packing.copy(slots.get(i), operands.received().get(team.after(-i)));
              }
              team.handleBlocks(size);
              team.copy(operands.received().whole(), slots.whole());
            });
  }

  private static Pipeline move(Team team, Parts slots, int distance) {
    int size = team.size();
    boolean real = Packing.hasContents(slots.whole());
    int moving = size / (2 * distance) * distance + Math.max(0, size % (2 * distance) - distance);
    long bytes = moving * slots.get(0).bytes();
    team.hold(2 * bytes);
    Parts sent = Parts.even(team.staging(bytes), moving, 1);
    Parts inbox = sent.over(team.staging(bytes));
    // The slots are scattered, so the library makes a type for them, and packs and unpacks them.
    long packingPs = team.costs().memory().packingPs(bytes);
    team.spend(team.costs().typePs());
    team.stream(bytes, packingPs);
    for (int i = 0; i < moving && real; i++) {
      Packing.copy(slots.get(slot(i, distance)), sent.get(i));
    }
    team.handleBlocks(moving);
    return team.exchanging(sent.whole(), team.after(distance), inbox.whole(), team.after(-distance))
        .then(
            () -> {
              for (int i = 0; i < moving && real; i++) {
                Packing.copy(inbox.get(i), slots.get(slot(i, distance)));
              }
              team.handleBlocks(moving);
              team.stream(bytes, packingPs);
              team.release(sent.whole());
              team.release(inbox.whole());
            });
  }

  /** Of the slots whose numbers have this bit set, the one at an index. */
  private static int slot(int index, int bit) {
    return index / bit * 2 * bit + bit + index % bit;
  }
}
