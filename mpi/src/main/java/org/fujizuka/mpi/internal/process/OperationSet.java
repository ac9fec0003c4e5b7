package org.fujizuka.mpi.internal.process;

import java.util.List;
import org.fujizuka.mpi.internal.transport.Operation;
import org.jspecify.annotations.Nullable;

/** Some operations, of which a rank waits for the first to finish. */
public interface OperationSet {
  boolean hasFinished();

  /** Sets or removes the callback for the next operation that finishes. */
  void setWaiter(@Nullable Runnable waiter);

  /** When the first of the finished operations is complete, but no earlier than {@code clockPs}. */
  long firstCompletionPs(long clockPs);

  /** The operations, for a deadlock report. */
  List<Operation> operations();
}
