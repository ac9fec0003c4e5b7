package org.fujizuka.mpi.internal.collective.call;

import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.fujizuka.config.mpi.Collective;
import org.fujizuka.mpi.Blocks;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Op;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Parts;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.data.Packing;
import org.fujizuka.mpi.internal.data.TypeMap;
import org.fujizuka.mpi.internal.group.Ids;
import org.fujizuka.mpi.internal.transport.Operation;
import org.fujizuka.protocol.mpi.CollectiveCall.Hazard;
import org.jspecify.annotations.Nullable;

/**
 * The collectives of an intra-communicator. Each turns the program's arguments into an algorithm's
 * operands, runs it, and copies the result back.
 */
enum IntraCollectives implements CollectiveOperations {
  INSTANCE;

  /** Spends the time of the checks, and returns whether there is nothing more to do. */
  private static boolean isEmpty(Invocation call, long bytes) {
    call.spend(call.costs().entryPs());
    return bytes == 0;
  }

  @Override
  public Pipeline barrier(Invocation call) {
    call.spend(call.costs().entryPs());
    return CollectiveRun.start(
        call,
        Collective.BARRIER,
        Operands.NONE,
        call.comm.gates().takes(call, Collective.BARRIER, Operation.NOTHING));
  }

  @Override
  public Pipeline bcast(Invocation call, Buffer buffer, int root) {
    Arguments.checkRoot(call, root, call.size());
    if (isEmpty(call, Arguments.buffer(call, buffer).bytes())) {
      return Pipeline.ended();
    }
    Arguments.declare(call, root, null, buffer);
    boolean onGates = call.comm.gates().takes(call, Collective.BCAST, buffer);
    if (onGates) {
      Arguments.declare(
          call,
          root,
          null,
          buffer,
          Hazard.TYPES_ON_GATES,
          ((TypeMap) buffer.type()).signature().times(buffer.count()).hash());
    } else if (call.hasSameCounts()) {
      Arguments.declare(call, root, null, buffer, Hazard.SAME_COUNT, buffer.count());
    }
    Buffer data = Arguments.stage(call, buffer, call.rank() == root);
    Pipeline run = CollectiveRun.start(call, Collective.BCAST, Operands.of(data, root), onGates);
    return call.rank() == root ? run : run.then(() -> Arguments.unstage(call, data, buffer));
  }

  @Override
  public Pipeline reduce(Invocation call, Buffer send, @Nullable Buffer receive, Op op, int root) {
    Arguments.checkRoot(call, root, call.size());
    return reduceVector(
        call,
        Collective.REDUCE,
        send,
        call.rank() == root ? Arguments.buffer(call, receive) : null,
        op,
        root);
  }

  @Override
  public Pipeline reduceOnAll(
      Invocation call, Collective collective, Buffer send, Buffer receive, Op op) {
    return reduceVector(call, collective, send, Arguments.buffer(call, receive), op, -1);
  }

  private static Pipeline reduceVector(
      Invocation call,
      Collective collective,
      Buffer send,
      @Nullable Buffer receive,
      Op op,
      int root) {
    Buffer vector =
        Arguments.buffer(call, Arguments.isInPlace(send) && receive != null ? receive : send);
    Arguments.requireSame(call, vector.bytes(), (receive == null ? vector : receive).bytes());
    Arguments.reduceWith(call, op, vector);
    if (isEmpty(call, vector.bytes())) {
      return Pipeline.ended();
    }
    Arguments.declare(call, root, op, vector);
    Buffer data = workingCopy(call, vector);
    Pipeline run =
        CollectiveRun.start(
            call,
            collective,
            Operands.of(data, Math.max(0, root)),
            (collective == Collective.REDUCE || collective == Collective.ALLREDUCE)
                && call.comm.gates().takes(call, collective, vector));
    if (receive == null || (collective == Collective.EXSCAN && call.rank() == 0)) {
      return run;
    }
    return run.then(
        () -> {
          call.process.transport().pack(receive);
          Packing.copy(data, receive);
        });
  }

  /** The real library reduces from one buffer into the other, so this copy takes no time. */
  static Buffer workingCopy(Invocation call, Buffer vector) {
    Buffer data = call.staging(vector.bytes());
    call.process.transport().pack(vector);
    Packing.copy(vector, data);
    return data;
  }

  @Override
  public Pipeline reduceScatter(
      Invocation call, Buffer send, Buffer receive, int @Nullable [] counts, Op op) {
    Buffer vector = Arguments.buffer(call, Arguments.isInPlace(send) ? receive : send);
    Arguments.reduceWith(call, op, vector);
    Parts shares = Arguments.shares(call, vector, counts);
    Buffer own =
        Arguments.share(call, Arguments.buffer(call, receive), shares.get(call.rank()).bytes());
    if (isEmpty(call, vector.bytes())) {
      return Pipeline.ended();
    }
    Arguments.declare(call, -1, op, vector);
    Parts parts = shares.over(workingCopy(call, vector));
    return CollectiveRun.inSoftware(
            call,
            counts == null ? Collective.REDUCE_SCATTER_BLOCK : Collective.REDUCE_SCATTER,
            Operands.of(parts))
        .then(() -> call.copy(parts.get(call.rank()), own));
  }

  @Override
  public Pipeline gather(
      Invocation call, Collective collective, Buffer send, IntFunction<Blocks> receive, int root) {
    return rooted(call, collective, send, receive, root, true);
  }

  @Override
  public Pipeline scatter(
      Invocation call, Collective collective, IntFunction<Blocks> send, Buffer receive, int root) {
    return rooted(call, collective, receive, send, root, false);
  }

  private static Pipeline rooted(
      Invocation call,
      Collective collective,
      Buffer given,
      IntFunction<Blocks> ofRoot,
      int root,
      boolean gathers) {
    Arguments.checkRoot(call, root, call.size());
    Blocks blocks = call.rank() == root ? ofRoot.apply(call.size()) : null;
    Buffer own =
        Arguments.buffer(
            call, blocks != null && Arguments.isInPlace(given) ? blocks.get(root) : given);
    boolean equal = collective == Collective.GATHER || collective == Collective.SCATTER;
    if (blocks != null) {
      Arguments.requireSame(call, own, blocks.get(root));
    }
    if (isEmpty(call, equal ? own.bytes() : 1)) {
      return Pipeline.ended();
    }
    declareBlock(call, root, equal, own, blocks);
    Parts parts =
        blocks == null
            ? Parts.even(Buffer.ofSize(own.bytes() * call.size()), call.size(), 1)
            : Arguments.stage(call, blocks, !gathers);
    Buffer data = Arguments.stage(call, own, gathers);
    call.spend(equal || blocks == null ? 0 : call.size() * call.costs().countPs());
    Pipeline run = CollectiveRun.inSoftware(call, collective, Operands.of(data, parts, root));
    if (!gathers) {
      return run.then(() -> Arguments.unstage(call, data, own));
    }
    return blocks == null ? run : run.then(() -> Arguments.unstage(call, parts, blocks));
  }

  private static void declareBlock(
      Invocation call, int root, boolean equal, Buffer own, @Nullable Blocks blocks) {
    Arguments.declare(call, root, null, equal ? own : null);
    if (!equal) {
      Arguments.declareElement(call, blocks == null ? Blocks.of(own) : blocks, false);
    }
  }

  @Override
  public Pipeline allgather(
      Invocation call, Collective collective, Buffer send, IntFunction<Blocks> receive) {
    Blocks blocks = receive.apply(call.size());
    Buffer place = blocks.get(call.rank());
    Buffer own = Arguments.buffer(call, Arguments.isInPlace(send) ? place : send);
    Arguments.requireSame(call, own, place);
    Parts parts = Arguments.stage(call, blocks, false);
    boolean equal = collective == Collective.ALLGATHER;
    call.spend(equal ? 0 : call.size() * call.costs().countPs());
    if (isEmpty(call, parts.whole().bytes())) {
      return Pipeline.ended();
    }
    if (call.hasSameCounts()) {
      if (own.count() != place.count()) {
        throw call.error(
            "it sends "
                + own.count()
                + " elements and receives "
                + place.count()
                + ". Under coll_tuned_bcast_same_count=1, counts that differ hang or corrupt the"
                + " call. Use one count, or set it to 0");
      }
      Arguments.declare(
          call,
          -1,
          null,
          equal ? own : parts.whole(),
          Hazard.SAME_COUNT,
          IntStream.range(0, equal ? 1 : call.size())
              .mapToLong(rank -> blocks.get(rank).count())
              .reduce(0, Ids::of));
    } else {
      Arguments.declare(call, -1, null, equal ? own : parts.whole());
    }
    if (!equal) {
      Arguments.declareElement(call, blocks, false);
    }
    call.copy(own, parts.get(call.rank()));
    return CollectiveRun.inSoftware(call, collective, Operands.of(parts))
        .then(() -> Arguments.unstage(call, parts, blocks));
  }

  @Override
  public Pipeline alltoall(
      Invocation call,
      Collective collective,
      @Nullable IntFunction<Blocks> send,
      IntFunction<Blocks> receive) {
    Blocks incoming = receive.apply(call.size());
    Blocks outgoing = send == null ? incoming : send.apply(call.size());
    Buffer own = outgoing.get(call.rank());
    Arguments.requireSame(call, own, incoming.get(call.rank()));
    boolean equal = collective == Collective.ALLTOALL;
    if (isEmpty(call, equal ? own.bytes() : 1)) {
      return Pipeline.ended();
    }
    Arguments.declare(call, -1, null, equal ? own : null);
    if (collective == Collective.ALLTOALLV) {
      Arguments.declareElement(call, outgoing, true);
    }
    call.spend(equal ? 0 : 2L * call.size() * call.costs().countPs());
    Parts sent = Arguments.stage(call, outgoing, true);
    if (send == null) {
      Buffer saved = call.staging(sent.whole().bytes());
      call.copy(sent.whole(), saved);
      sent = sent.over(saved);
    }
    Parts received = Arguments.stage(call, incoming, false);
    Operands operands = new Operands(Operation.NOTHING, sent, received, 0, 0);
    return call.startWithScratch(
            () -> {
              // In place, the real library swaps blocks pair by pair through one spare.
              call.hold(send == null ? own.bytes() : 0);
              return CollectiveRun.inSoftware(call, collective, operands);
            })
        .then(() -> Arguments.unstage(call, received, incoming));
  }
}
