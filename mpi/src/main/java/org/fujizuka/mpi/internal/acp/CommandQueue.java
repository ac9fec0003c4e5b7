package org.fujizuka.mpi.internal.acp;

import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.LongFunction;

/** A process's operations. They start in the order of their handles, which count from 1. */
final class CommandQueue {
  /** Starts the operations. */
  interface Executor {
    /** The process whose thread it needs, or -1. */
    int delegate(Command command);

    void start(long handle, Command command);
  }

  /** Consecutive commands, each made in its turn. */
  private record Batch(long last, LongFunction<Command> commands) {}

  private record Watcher(long handle, Runnable then) {}

  private final Executor executor;
  private final int entries;
  private final Deque<Batch> batches = new ArrayDeque<>(2);
  private final List<Watcher> watchers = new ArrayList<>(1);

  /** The handles that are complete while an earlier one is not. */
  private final LongSet ahead = new LongOpenHashSet(2);

  private final Long2IntMap delegated = new Long2IntOpenHashMap(2);
  private final IntSet busyDelegates = new IntOpenHashSet(2);
  private long issued;
  private long started;
  private long completed;

  CommandQueue(Executor carrier, int entries) {
    this.executor = carrier;
    this.entries = entries;
  }

  long issued() {
    return issued;
  }

  /** The handle that must be complete before there is room for one more. */
  long blocker() {
    return issued + 1 - entries;
  }

  /** Whether this operation and all before it are complete. */
  boolean isComplete(long handle) {
    return handle <= completed;
  }

  /** Adds commands, which {@code commands} makes from their handles. Returns the last handle. */
  long add(int count, LongFunction<Command> commands) {
    if (count > 0) {
      batches.add(new Batch(issued + count, commands));
      issued += count;
    }
    advance();
    return issued;
  }

  void whenComplete(long handle, Runnable then) {
    if (isComplete(handle)) {
      then.run();
    } else {
      watchers.add(new Watcher(handle, then));
    }
  }

  void onDone(long handle) {
    busyDelegates.remove(delegated.getOrDefault(handle, -1));
    delegated.remove(handle);
    ahead.add(handle);
    while (ahead.remove(completed + 1)) {
      completed++;
    }
    advance();
    List<Watcher> due = watchers.stream().filter(watcher -> isComplete(watcher.handle())).toList();
    watchers.removeAll(due);
    due.forEach(watcher -> watcher.then().run());
  }

  private void advance() {
    while (!batches.isEmpty() && started - completed < entries) {
      Command next = batches.element().commands().apply(started + 1);
      int delegate = executor.delegate(next);
      if (!isComplete(next.after()) || (delegate >= 0 && !busyDelegates.add(delegate))) {
        return;
      }
      if (++started == batches.element().last()) {
        batches.remove();
      }
      if (delegate >= 0) {
        delegated.put(started, delegate);
      }
      executor.start(started, next);
    }
  }
}
