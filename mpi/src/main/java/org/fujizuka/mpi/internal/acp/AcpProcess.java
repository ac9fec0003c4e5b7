package org.fujizuka.mpi.internal.acp;

import java.util.List;
import org.fujizuka.mpi.internal.endpoint.Endpoint;
import org.fujizuka.mpi.internal.endpoint.MemoryUsage;
import org.fujizuka.mpi.internal.group.Members;
import org.fujizuka.mpi.internal.group.MembersTable;
import org.fujizuka.mpi.internal.process.MpiProcess;
import org.fujizuka.mpi.internal.transport.Operation;

/** Lends a process to its ACP library. */
public record AcpProcess(MpiProcess process) implements AcpHost {
  @Override
  public Endpoint endpoint() {
    return process.endpoint();
  }

  @Override
  public MemoryUsage memory() {
    return process.transport().memory();
  }

  @Override
  public Members world() {
    return process.appContext().world();
  }

  @Override
  public MembersTable table() {
    return process.launch().table();
  }

  @Override
  public void enter(String call, long picos) {
    process.requireOwner(call);
    if (picos > 0) {
      process.waits().onOperationStarted();
    }
    process.endpoint().spend(picos);
    process.waits().sleep();
  }

  @Override
  public void await(String call, Operation operation) {
    process.waits().awaitAcp(call, operation);
  }

  @Override
  public void failPoll(String call, Operation operation) {
    process.waits().failPoll(call, List.of(operation));
  }

  @Override
  public double seconds() {
    return process.clock().seconds();
  }

  @Override
  public void compute(double seconds) {
    process.clock().compute(seconds);
  }

  @Override
  public void compute(double flops, double bytes) {
    process.clock().compute(flops, bytes);
  }

  @Override
  public void abort(String text) {
    process.requireOwner("acp_abort");
    System.err.println(text);
    process.abort(1, "called acp_abort: " + text);
  }
}
