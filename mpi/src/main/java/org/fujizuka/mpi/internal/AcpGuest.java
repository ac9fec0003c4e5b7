package org.fujizuka.mpi.internal;

import java.util.List;
import org.fujizuka.mpi.internal.acp.AcpHost;
import org.fujizuka.mpi.internal.group.Members;
import org.fujizuka.mpi.internal.group.MembersTable;
import org.fujizuka.mpi.internal.transport.Endpoint;
import org.fujizuka.mpi.internal.transport.Holdings;
import org.fujizuka.mpi.internal.transport.Operation;

/** Lends a process to its ACP library. */
public record AcpGuest(MpiProcess process) implements AcpHost {
  @Override
  public Endpoint endpoint() {
    return process.endpoint();
  }

  @Override
  public Holdings holdings() {
    return process.transport().holdings();
  }

  @Override
  public Members world() {
    return process.role().world();
  }

  @Override
  public MembersTable table() {
    return process.library().table();
  }

  @Override
  public void enter(String call, long picos) {
    process.requireOwner(call);
    if (picos > 0) {
      process.waits().started();
    }
    process.endpoint().spend(picos);
    process.waits().sleep();
  }

  @Override
  public void await(String call, Operation operation) {
    process.waits().awaitAcp(call, operation);
  }

  @Override
  public void pollInVain(String call, Operation operation) {
    process.waits().pollInVain(call, List.of(operation));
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
