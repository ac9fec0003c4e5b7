package org.fujizuka.mpi.internal.transport;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;

/** Numbers the operations that wait for an answer. */
public final class Tickets {
  private final Int2ObjectMap<Operation> open = new Int2ObjectOpenHashMap<>(2);
  private int next;

  public int issue(Operation operation) {
    next = (next + 1) & Integer.MAX_VALUE;
    open.put(next, operation);
    return next;
  }

  Operation get(int ticket) {
    return open.get(ticket);
  }

  Operation redeem(int ticket) {
    return open.remove(ticket);
  }
}
