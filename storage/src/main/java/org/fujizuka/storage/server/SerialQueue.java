package org.fujizuka.storage.server;

import java.util.ArrayDeque;
import java.util.Deque;

/** Runs the tasks on one file one at a time, in the order in which they were submitted. */
public final class SerialQueue {
  /** A task may wait for messages. It calls {@code release} when it is done. */
  @FunctionalInterface
  public interface Task {
    void start(Runnable release);
  }

  private final Deque<Task> waiting = new ArrayDeque<>(1);
  private boolean busy;
  private boolean starting;

  public void submit(Task task) {
    waiting.add(task);
    startNext();
  }

  /**
   * Uses a loop, because recursion through many tasks that end at once would overflow the stack.
   */
  private void startNext() {
    if (starting) {
      return;
    }
    starting = true;
    while (!busy && !waiting.isEmpty()) {
      busy = true;
      waiting
          .remove()
          .start(
              () -> {
                busy = false;
                startNext();
              });
    }
    starting = false;
  }
}
