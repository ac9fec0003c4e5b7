package org.fujizuka.mpi.internal.library;

import java.util.Optional;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Group;
import org.fujizuka.mpi.InterComm;
import org.fujizuka.mpi.SendMode;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.call.Arguments;
import org.fujizuka.mpi.internal.collective.call.InterCollectives;
import org.fujizuka.mpi.internal.collective.call.Invocation;
import org.fujizuka.mpi.internal.collective.rooted.TreeBcast;
import org.fujizuka.mpi.internal.communicator.Split;
import org.fujizuka.mpi.internal.gates.GateNetwork;
import org.fujizuka.mpi.internal.group.GroupView;
import org.fujizuka.mpi.internal.group.Ids;
import org.fujizuka.mpi.internal.group.Members;
import org.fujizuka.mpi.internal.pointtopoint.CommState;
import org.fujizuka.mpi.internal.process.MpiProcess;
import org.fujizuka.mpi.internal.transport.Operation;
import org.fujizuka.protocol.mpi.Context;
import org.fujizuka.protocol.mpi.RankList;

/** A communicator between two groups. */
public final class InterCommunicator extends Communicator implements InterComm {
  private final Members remote;

  public InterCommunicator(MpiProcess process, long id, Members local, Members remote) {
    super(new CommState(process, id, local, remote));
    this.remote = remote;
  }

  /** The leaders trade their groups over the bridge, and each hands the other's on. */
  static InterComm join(Invocation outer, int localLeader, Comm bridge, int remoteLeader, int tag) {
    Arguments.checkRoot(outer, localLeader, outer.size());
    Invocation call = outer.among(outer.members);
    long[] theirs = new long[1];
    if (call.rank() == localLeader) {
      CommState over = seatOf(bridge);
      over.check("MPI_Intercomm_create", remoteLeader, tag, true);
      Context context =
          new Context(
              Ids.of(over.id(), -1),
              Context.Use.LIBRARY,
              null,
              new RankList(call.members.id(), call.members.stream().toArray()));
      Operation receiving = over.receive(context, Buffer.of(theirs), remoteLeader, tag);
      call.await(
          over.send(
              context, Buffer.of(new long[] {call.id()}), remoteLeader, tag, SendMode.STANDARD));
      call.await(receiving);
    }
    TreeBcast.binomial(call, Operands.of(Buffer.of(theirs), localLeader));
    Members other =
        call.process
            .launch()
            .table()
            .slice(call.attachedGroup(), 0, call.attachedGroup().ranks().length);
    if (other.contains(call.process.rank())) {
      throw call.error(
          "this rank is in both groups (MPI_ERR_COMM). Join groups that share no rank");
    }
    return new InterCommunicator(
        call.process,
        Ids.of(Math.min(call.id(), theirs[0]), Math.max(call.id(), theirs[0])),
        call.members,
        other);
  }

  @Override
  public int remoteSize() {
    return remote.size();
  }

  @Override
  public Group remoteGroup() {
    return view(remote);
  }

  /** Both groups, in an order that they agree on unless they ask for one. */
  private Members both(boolean high, boolean othersHigh) {
    boolean first = high == othersHigh ? seat().members.world(0) < remote.world(0) : othersHigh;
    return GroupView.membersOf(first ? group().union(remoteGroup()) : remoteGroup().union(group()));
  }

  @Override
  public Comm merge(boolean high) {
    Invocation call = seat().nextCollective("MPI_Intercomm_merge").among(seat().members);
    byte[] theirs = new byte[1];
    InterCollectives.exchangeThroughLeaders(
        call, Buffer.of(new byte[] {(byte) (high ? 1 : 0)}), Buffer.of(theirs));
    CommState merged =
        new CommState(call.process, Ids.of(call.id(), 0), both(high, theirs[0] == 1), null);
    merged.gates =
        call.process.launch().mca().allowsGates() ? GateNetwork.MERGED : GateNetwork.NONE;
    return new Communicator(merged);
  }

  @Override
  public InterComm dup() {
    Invocation call = seat().nextCollective("MPI_Comm_dup");
    InterCollectives.INSTANCE.barrier(call);
    return new InterCommunicator(call.process, Ids.of(call.id(), 0), seat().members, remote);
  }

  @Override
  public InterComm split(int colour, int key) {
    return (InterComm) super.split(colour, key);
  }

  @Override
  public Optional<Comm> splitSome(int colour, int key) {
    Invocation call = seat().nextCollective("MPI_Comm_split");
    return Split.run(call.among(both(false, false)), colour, key)
        .flatMap(
            all -> {
              Group ours = view(all).intersection(group());
              Group others = view(all).difference(group());
              return others.size() == 0
                  ? Optional.empty()
                  : Optional.of(
                      new InterCommunicator(
                          call.process,
                          Ids.of(call.id(), all.id()),
                          GroupView.membersOf(ours),
                          GroupView.membersOf(others)));
            });
  }

  @Override
  public Optional<Comm> create(Group group) {
    return splitSome(group.rank() == UNDEFINED ? UNDEFINED : 0, group.rank());
  }
}
