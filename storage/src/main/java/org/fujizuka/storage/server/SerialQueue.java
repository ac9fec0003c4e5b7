package org.fujizuka.storage.server;

import java.util.ArrayDeque;
import java.util.Deque;

/** Lets the work on one file go one task at a time, in the order of asking. */
public final class SerialQueue {
  /** Work that may wait for messages. It runs {@code release} when it is over. */
  @FunctionalInterface
  public interface Task {
    void start(Runnable release);
  }

  private final Deque<Task> waiting = new ArrayDeque<>(1);
  private boolean taken;
  private boolean starting;

  public void take(Task task) {
    waiting.add(task);
    startNext();
  }

  /** A loop, since a long line of tasks that end at once would overflow the stack. */
  private void startNext() {
    if (starting) {
      return;
    }
    starting = true;
    while (!taken && !waiting.isEmpty()) {
      taken = true;
      waiting
          .remove()
          .start(
              () -> {
                taken = false;
                startNext();
              });
    }
    starting = false;
  }
}
