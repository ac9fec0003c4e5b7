package org.fujizuka.mpi.internal.gates;

import org.fujizuka.mpi.internal.collective.Team;
import org.fujizuka.mpi.internal.data.Operator;
import org.fujizuka.mpi.internal.data.TypeMap;
import org.fujizuka.mpi.internal.group.Members;
import org.fujizuka.mpi.internal.process.MpiProcess;
import org.fujizuka.protocol.mpi.CollectiveCall;
import org.fujizuka.protocol.mpi.Context;

/** What the gates' client needs to know of a collective call. */
public interface GateCall extends Team {
  MpiProcess process();

  long communicatorId();

  Members members();

  /** The call and its arguments, on which all ranks must agree. */
  CollectiveCall call();

  Context context();

  boolean isBlocking();

  Operator operator();

  TypeMap type();

  /** A step of this call among some of its ranks, with the same operation and type. */
  Team reducingAmong(Members some);

  /** Whether a condition holds on every rank. It is collective, and does not use the gates. */
  boolean allHoldInSoftware(boolean condition);
}
