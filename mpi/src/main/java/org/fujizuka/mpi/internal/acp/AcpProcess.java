package org.fujizuka.mpi.internal.acp;

import java.util.List;
import org.fujizuka.mpi.internal.endpoint.Endpoint;
import org.fujizuka.mpi.internal.endpoint.MemoryUsage;
import org.fujizuka.mpi.internal.group.Members;
import org.fujizuka.mpi.internal.group.MembersTable;
import org.fujizuka.mpi.internal.process.MpiProcess;
import org.fujizuka.mpi.internal.transport.Operation;

/** The parts of a process that ACP uses: its endpoint, its clock and its waits. */
record AcpProcess(MpiProcess process) {
  Endpoint endpoint() {
    return process.endpoint();
  }

  MemoryUsage memory() {
    return process.transport().memory();
  }

  Members world() {
    return process.appContext().world();
  }

  MembersTable table() {
    return process.launch().table();
  }

  /** Starts a call of the program's, which takes {@code picos}, and lets virtual time catch up. */
  void enter(String call, long picos) {
    process.requireOwner(call);
    if (picos > 0) {
      process.waits().onOperationStarted();
    }
    process.endpoint().spend(picos);
    process.waits().sleep();
  }

  void await(String call, Operation operation) {
    process.waits().awaitAcp(call, operation);
  }

  void failPoll(String call, Operation operation) {
    process.waits().failPoll(call, List.of(operation));
  }

  double seconds() {
    return process.clock().seconds();
  }

  void compute(double seconds) {
    process.clock().compute(seconds);
  }

  void compute(double flops, double bytes) {
    process.clock().compute(flops, bytes);
  }

  void abort(String text) {
    process.requireOwner("acp_abort");
    System.err.println(text);
    process.abort(1, "called acp_abort: " + text);
  }
}
