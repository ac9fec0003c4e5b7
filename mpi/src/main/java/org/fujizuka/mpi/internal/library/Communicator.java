package org.fujizuka.mpi.internal.library;

import static java.util.Objects.requireNonNull;

import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.fujizuka.config.mca.Mca;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.CartComm;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.FileMode;
import org.fujizuka.mpi.Group;
import org.fujizuka.mpi.InterComm;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.MpiFile;
import org.fujizuka.mpi.Window;
import org.fujizuka.mpi.internal.collective.call.Agreement;
import org.fujizuka.mpi.internal.collective.call.CollectiveCalls;
import org.fujizuka.mpi.internal.collective.call.Invocation;
import org.fujizuka.mpi.internal.communicator.Spawner;
import org.fujizuka.mpi.internal.communicator.Split;
import org.fujizuka.mpi.internal.gates.GateNetwork;
import org.fujizuka.mpi.internal.group.GroupView;
import org.fujizuka.mpi.internal.group.Ids;
import org.fujizuka.mpi.internal.group.Members;
import org.fujizuka.mpi.internal.group.MembersTable;
import org.fujizuka.mpi.internal.io.SharedFile;
import org.fujizuka.mpi.internal.onesided.MemoryWindow;
import org.fujizuka.mpi.internal.pointtopoint.CommState;
import org.fujizuka.mpi.internal.pointtopoint.PointToPointCalls;
import org.jspecify.annotations.Nullable;

/** An intra-communicator, and the making of others from it. */
public class Communicator implements PointToPointCalls, CollectiveCalls {
  private final CommState seat;
  private final boolean predefined;

  /** How often each group has been made a communicator without the other ranks. */
  private @Nullable Long2IntMap groupsMade;

  public Communicator(CommState seat) {
    this(seat, false);
  }

  Communicator(CommState seat, boolean predefined) {
    this.seat = seat;
    this.predefined = predefined;
  }

  public static CommState seatOf(Comm comm) {
    return ((Communicator) requireNonNull(comm, "the communicator is null (MPI_ERR_COMM)")).seat;
  }

  @Override
  public final CommState seat() {
    return seat;
  }

  @Override
  public final int rank() {
    return seat.rank;
  }

  @Override
  public final int size() {
    return seat.members.size();
  }

  @Override
  public final Group group() {
    return view(seat.members);
  }

  final Group view(Members members) {
    return new GroupView(members, table(), seat.process.rank());
  }

  final MembersTable table() {
    return seat.process.launch().table();
  }

  @Override
  public final Likeness compare(Comm other) {
    CommState theirs = seatOf(other);
    if (theirs.id() == seat.id()) {
      return Likeness.IDENTICAL;
    }
    Likeness local = group().compare(view(theirs.members));
    Likeness peers = view(seat.peers()).compare(view(theirs.peers()));
    Likeness lesser = local.compareTo(peers) > 0 ? local : peers;
    return lesser == Likeness.IDENTICAL ? Likeness.CONGRUENT : lesser;
  }

  /** This rank's seat in a new intra-communicator, whose members all call this. */
  final CommState found(String name, long origin, Members members) {
    CommState made = new CommState(seat.process, Ids.of(origin, members.id()), members, null);
    made.gates = GateNetwork.reserve(made, made.nextCollective(name));
    return made;
  }

  public final CommState duplicate(String name) {
    long origin = seat.nextCollective(name).id();
    if (seat.process.launch().mca().isOn(Mca.Parameter.COLL_TBI_USE_ON_COMM_DUP)) {
      return found(name, origin, seat.members);
    }
    CommState made =
        new CommState(seat.process, Ids.of(origin, seat.members.id()), seat.members, null);
    Agreement.allHoldInSoftware(made.nextCollective(name), true);
    return made;
  }

  final Optional<CommState> divide(String name, int colour, int key) {
    Invocation call = seat.nextCollective(name);
    return Split.run(call.among(seat.members), colour, key)
        .map(members -> found(name, call.id(), members));
  }

  @Override
  public Comm dup() {
    return new Communicator(duplicate("MPI_Comm_dup"));
  }

  @Override
  public Comm split(int colour, int key) {
    return splitSome(colour, key)
        .orElseThrow(
            () ->
                new MpiException(
                    "MPI_Comm_split: this rank gets no communicator (MPI_COMM_NULL). Call"
                        + " splitSome"));
  }

  @Override
  public Optional<Comm> splitSome(int colour, int key) {
    return divide("MPI_Comm_split", colour, key).map(Communicator::new);
  }

  @Override
  public final Comm splitByNode(int key) {
    requireIntra("MPI_Comm_split_type");
    return split(seat.process.endpoint().node(), key);
  }

  @Override
  public Optional<Comm> create(Group group) {
    String name = "MPI_Comm_create";
    return subset(seat.nextCollective(name), within(name, group)).map(Communicator::new);
  }

  private Optional<CommState> subset(Invocation call, Members members) {
    String name = call.call().name();
    Agreement.allHoldInSoftware(call, true);
    return members.contains(seat.process.rank())
        ? Optional.of(found(name, call.id(), members))
        : Optional.empty();
  }

  private Members within(String name, Group group) {
    if (group.difference(group()).size() > 0) {
      throw new MpiException(
          name
              + ": the group has ranks outside the communicator (MPI_ERR_GROUP). Pass a part of its"
              + " group");
    }
    return GroupView.membersOf(group);
  }

  private void requireIntra(String name) {
    seat.enter(name);
    if (seat.remote != null) {
      throw new MpiException(
          name + " needs an intra-communicator (MPI_ERR_COMM). Merge this one first");
    }
  }

  @Override
  public final Comm createGroup(Group group, int tag) {
    String name = "MPI_Comm_create_group";
    requireIntra(name);
    Members members = within(name, group);
    if (!members.contains(seat.process.rank())) {
      throw new MpiException(
          name
              + ": this rank is not in the group (MPI_ERR_GROUP). Call it on the group's ranks"
              + " alone");
    }
    if (groupsMade == null) {
      groupsMade = new Long2IntOpenHashMap(1);
    }
    long origin = Ids.of(Ids.of(seat.id(), members.id()), tag);
    return new Communicator(
        found(name, Ids.of(origin, groupsMade.mergeInt(origin, 1, Integer::sum)), members));
  }

  @Override
  public final Optional<CartComm> createCart(int[] dims, boolean[] periods, boolean reorder) {
    String name = "MPI_Cart_create";
    requireIntra(name);
    double cells = Arrays.stream(dims).asDoubleStream().reduce(1, (a, b) -> a * b);
    if (dims.length != periods.length
        || Arrays.stream(dims).anyMatch(length -> length < 1)
        || cells > size()) {
      throw new MpiException(
          name
              + ": a grid of "
              + Arrays.toString(dims)
              + " does not fit "
              + size()
              + " ranks (MPI_ERR_DIMS). Give a length of 1 or more and a period for each"
              + " dimension");
    }
    Invocation call = seat.nextCollective(name);
    call.declare(
        call.call()
            .with(
                "a grid of "
                    + Arrays.toString(dims)
                    + " and periods "
                    + Arrays.toString(periods)
                    + (reorder ? ", reordered" : "")));
    Optional<Members> ordered =
        reorder && cells == size() ? table().inGridOrder(seat.members, dims) : Optional.empty();
    return subset(call, ordered.orElseGet(() -> table().range(seat.members, 0, 1, (int) cells)))
        .map(
            made -> new CartCommunicator(made, dims.clone(), periods.clone(), ordered.isPresent()));
  }

  @Override
  public final InterComm createInter(int localLeader, Comm bridge, int remoteLeader, int tag) {
    requireIntra("MPI_Intercomm_create");
    return InterCommunicator.join(
        seat.nextCollective("MPI_Intercomm_create"), localLeader, bridge, remoteLeader, tag);
  }

  @Override
  public final Window createWindow(Buffer memory) {
    requireIntra("MPI_Win_create");
    return MemoryWindow.create(this, CommState.required(memory));
  }

  @Override
  public final InterComm spawnMultiple(
      List<List<String>> commands, int[] processes, String vcoordFile, int root) {
    requireIntra("MPI_Comm_spawn");
    return Spawner.spawn(
        seat.nextCollective("MPI_Comm_spawn"), commands, processes, vcoordFile, root);
  }

  @Override
  public final MpiFile openFile(String path, FileMode... modes) {
    requireIntra("MPI_File_open");
    return SharedFile.open(this, path, Set.copyOf(List.of(modes)));
  }

  @Override
  public final void free() {
    seat.enter("MPI_Comm_free");
    if (predefined) {
      throw new MpiException(
          "MPI_Comm_free: this communicator is predefined (MPI_ERR_COMM). Free only those that the"
              + " program made");
    }
    seat.free();
  }
}
