package org.fujizuka.mpi.internal.communicator;

import it.unimi.dsi.fastutil.longs.Long2IntMap;
import java.util.Optional;
import org.fujizuka.config.mca.Mca;
import org.fujizuka.mpi.Group;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.internal.collective.call.InterCollectives;
import org.fujizuka.mpi.internal.collective.call.Invocation;
import org.fujizuka.mpi.internal.gates.GateNetwork;
import org.fujizuka.mpi.internal.group.GroupView;
import org.fujizuka.mpi.internal.group.Ids;
import org.fujizuka.mpi.internal.group.Members;
import org.fujizuka.mpi.internal.pointtopoint.CommState;
import org.fujizuka.mpi.internal.process.MpiProcess;

/**
 * Makes intra-communicators, and copies of any. Every method is collective. A new communicator's ID
 * is a hash of the call that made it and of its members, so the ranks agree on it with no message.
 */
public final class CommFactory {
  private CommFactory() {}

  /** Makes this rank's state in a new communicator, and tries to reserve barrier gates for it. */
  private static CommState create(MpiProcess process, String name, long origin, Members members) {
    CommState made = new CommState(process, Ids.of(origin, members.id()), members, null);
    made.setGates(GateNetwork.reserve(Invocation.next(made, name)));
    return made;
  }

  /** {@code MPI_Comm_dup}, also as a step of the call with this name. */
  public static CommState duplicate(CommState parent, String name) {
    CommState made = copyOf(parent, name);
    setUpCopy(Invocation.next(made, name));
    return made;
  }

  /** Makes a copy, which needs no message. Its first call must be {@link #setUpCopy}. */
  public static CommState copyOf(CommState parent, String name) {
    long origin = Invocation.next(parent, name).id();
    Members remote = parent.remote();
    // The two groups of an inter-communicator must come to the same ID.
    long id = Ids.of(origin, remote == null ? parent.members().id() : 0);
    return new CommState(parent.process(), id, parent.members(), remote);
  }

  /** Waits for all ranks of a new copy, and tries to reserve barrier gates for it. */
  public static void setUpCopy(Invocation call) {
    if (call.comm().remote() != null) {
      call.complete(InterCollectives.INSTANCE.barrier(call));
    } else if (call.mca().isOn(Mca.Parameter.COLL_TBI_USE_ON_COMM_DUP)) {
      call.comm().setGates(GateNetwork.reserve(call));
    } else {
      call.allHoldInSoftware(true);
    }
  }

  /** Makes a communicator of all ranks of a call. */
  public static CommState ofAll(Invocation call) {
    return create(call.process(), call.call().name(), call.id(), call.members());
  }

  /** {@code MPI_Comm_split}. The result is empty for the colour {@code MPI_UNDEFINED}. */
  public static Optional<CommState> split(CommState parent, String name, int colour, int key) {
    Invocation call = Invocation.next(parent, name);
    return Split.run(call.among(parent.members()), colour, key)
        .map(members -> create(parent.process(), name, call.id(), members));
  }

  /** {@code MPI_Comm_create}. The result is empty on the ranks outside the group. */
  public static Optional<CommState> ofGroup(CommState parent, Group group) {
    String name = "MPI_Comm_create";
    Members members = membersWithin(parent, name, group);
    return subset(Invocation.next(parent, name), members);
  }

  /** Makes a communicator of some of a call's ranks. The result is empty on the others. */
  public static Optional<CommState> subset(Invocation call, Members members) {
    call.allHoldInSoftware(true);
    return members.contains(call.process().rank())
        ? Optional.of(create(call.process(), call.call().name(), call.id(), members))
        : Optional.empty();
  }

  /**
   * {@code MPI_Comm_create_group}, which only the group's ranks call.
   *
   * @param timesMade counts this rank's earlier calls for each group and tag, so that a repeated
   *     call gives a new ID
   */
  public static CommState ofGroupAlone(
      CommState parent, Group group, int tag, Long2IntMap timesMade) {
    String name = "MPI_Comm_create_group";
    parent.requireIntra(name);
    Members members = membersWithin(parent, name, group);
    if (!members.contains(parent.process().rank())) {
      throw new MpiException(
          name
              + ": this rank is not in the group (MPI_ERR_GROUP). Call it on the group's ranks"
              + " alone");
    }
    long origin = Ids.of(Ids.of(parent.id(), members.id()), tag);
    return create(
        parent.process(),
        name,
        Ids.of(origin, timesMade.mergeInt(origin, 1, Integer::sum)),
        members);
  }

  private static Members membersWithin(CommState parent, String name, Group group) {
    if (group.difference(parent.groupOf(parent.members())).size() > 0) {
      throw new MpiException(
          name
              + ": the group has ranks outside the communicator (MPI_ERR_GROUP). Pass a part of its"
              + " group");
    }
    return GroupView.membersOf(group);
  }
}
