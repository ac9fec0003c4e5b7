package org.fujizuka.mpi.internal.transport;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;

/** Numbers the operations that wait for an answer, so that the answer can name its operation. */
public final class OperationIds {
  private final Int2ObjectMap<Operation> pending = new Int2ObjectOpenHashMap<>(2);
  private int next;

  public int register(Operation operation) {
    next = (next + 1) & Integer.MAX_VALUE;
    pending.put(next, operation);
    return next;
  }

  Operation get(int ticket) {
    return pending.get(ticket);
  }

  Operation remove(int ticket) {
    return pending.remove(ticket);
  }
}
