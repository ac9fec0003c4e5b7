package org.fujizuka.mpi.internal.library;

import java.util.function.Consumer;
import org.fujizuka.config.mca.Mca;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Mpi;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.call.Invocation;
import org.fujizuka.mpi.internal.collective.exchange.DoublingBarrier;
import org.fujizuka.mpi.internal.communicator.Spawner;
import org.fujizuka.mpi.internal.gates.GateNetwork;
import org.fujizuka.mpi.internal.group.Ids;
import org.fujizuka.mpi.internal.group.Members;
import org.fujizuka.mpi.internal.pointtopoint.CommState;
import org.fujizuka.mpi.internal.process.Task;
import org.fujizuka.mpi.internal.transport.Operation;
import org.fujizuka.protocol.mpi.CollectiveCall;
import org.fujizuka.protocol.mpi.Context;
import org.fujizuka.protocol.mpi.SpawnRequest;
import org.jspecify.annotations.Nullable;

/** {@code MPI_Init}, in which the ranks synchronise by recursive doubling. */
record Initialisation(Rank process, CommState world) {
  // Every message's context is read at its receiver, so all ranks share these two.
  private static final Context WORLD = Context.of(0, Context.Use.PROGRAM);
  private static final Context INIT =
      CommState.contextOf(CollectiveCall.plain("MPI_Init", WORLD.id(), -1));

  /** Enters the call. */
  static Initialisation of(Rank process) {
    process.initialise();
    Members members = process.appContext().world();
    SpawnRequest origin = process.appContext().form().origin();
    Context context =
        members.world(0) == 0
            ? WORLD
            : Context.of(
                Ids.of(origin == null ? 0 : origin.id(), members.id()), Context.Use.PROGRAM);
    return new Initialisation(process, new CommState(process, context, members, null));
  }

  /** Blocks until the call ends. */
  Mpi await() {
    if (process.isAlone()) {
      return new RankMpi(world, null);
    }
    Invocation call = begin();
    call.complete(new DoublingBarrier(call, Operands.NONE));
    return finish(call);
  }

  /** The same as a task, whose last step passes the result on. */
  Task inSteps(Consumer<Mpi> result) {
    return new Task() {
      private @Nullable Invocation call;

      @Override
      protected boolean step() {
        if (call != null) {
          result.accept(finish(call));
          return false;
        }
        call = begin();
        process.tasks().begin(call.inSteps(new DoublingBarrier(call, Operands.NONE)));
        return true;
      }
    };
  }

  private Invocation begin() {
    world.setGates(GateNetwork.ofWorld(process, world.id(), world.members()));
    int mode = process.launch().mca().get(Mca.Parameter.OPAL_PROGRESS_THREAD_MODE);
    process.waits().progressEngine().setMode(mode);
    return new Invocation(world, world.members(), INIT);
  }

  private Mpi finish(Invocation call) {
    if (process.launch().mca().isOn(Mca.Parameter.MPI_PRECONNECT_MPI)) {
      connectToAll(call);
    }
    SpawnRequest origin = process.appContext().form().origin();
    return new RankMpi(
        world,
        origin == null
            ? null
            : new InterCommunicator(Spawner.connectToParents(process, world.members(), origin)));
  }

  /** As in Open MPI, a rank exchanges a byte with the ranks at a distance of 1, 2, 3 and so on. */
  private static void connectToAll(Invocation init) {
    Buffer token = Buffer.ofSize(1);
    for (int distance = 1; distance <= init.size() / 2; distance++) {
      Operation receive = init.receiveFrom(init.members().world(init.after(-distance)), token, 1);
      init.await(init.sendTo(init.members().world(init.after(distance)), token, 1));
      init.await(receive);
    }
  }
}
