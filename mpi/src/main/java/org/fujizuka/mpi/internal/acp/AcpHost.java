package org.fujizuka.mpi.internal.acp;

import org.fujizuka.mpi.internal.endpoint.Endpoint;
import org.fujizuka.mpi.internal.endpoint.MemoryUsage;
import org.fujizuka.mpi.internal.group.Members;
import org.fujizuka.mpi.internal.group.MembersTable;
import org.fujizuka.mpi.internal.transport.Operation;

/** What ACP needs of its process. */
public interface AcpHost {
  Endpoint endpoint();

  MemoryUsage memory();

  /** The processes that were started together. */
  Members world();

  MembersTable table();

  /** Starts a call of the program's: it takes so long, and virtual time catches up with it. */
  void enter(String call, long picos);

  void await(String call, Operation operation);

  void failPoll(String call, Operation operation);

  double seconds();

  void compute(double seconds);

  void compute(double flops, double bytes);

  /** Does not return. */
  void abort(String text);
}
