package org.fujizuka.actors.rank;

import java.util.Optional;
import org.fujizuka.jobs.placement.MemoryBinding;
import org.fujizuka.protocol.FileResult;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.UtofuMessage;
import org.fujizuka.protocol.result.Stuck;
import org.jspecify.annotations.Nullable;

/** What runs inside a rank actor: a program and its MPI library. */
public interface RankProcess {
  int PREFETCH_DEPTHS = 4;

  void start();

  /** Empty unless a rank of its world is bound to some of its node's memory. */
  Optional<MemoryBinding> memoryBinding();

  /** Virtual time has reached the instant that the process asked to be woken at. */
  void wake();

  /** A wait for the process's memory to change may be over. */
  default void recheck() {}

  /** Delivers a signal that PJM has sent to the job. */
  void signal(int number);

  void receive(PeerMessage message);

  /** Takes what a TNI writes to the process's registered memory and to its queues. */
  default void receiveUtofu(UtofuMessage message) {}

  /**
   * Reads what handling a message will need, and changes nothing. It is called for each depth in
   * turn, and reads the objects that are so far from the process. The result is arbitrary.
   */
  default int prefetch(int depth, @Nullable Object message) {
    return 0;
  }

  /** Its file call has been answered. */
  void resume(FileResult answer);

  /** Its launch is being removed, so it must now report what it would have at its end. */
  default void reportProfile() {}

  /** What the process waits for, or null once it has ended. */
  @Nullable Stuck stuck();
}
