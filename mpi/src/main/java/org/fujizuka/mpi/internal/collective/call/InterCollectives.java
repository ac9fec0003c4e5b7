package org.fujizuka.mpi.internal.collective.call;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.fujizuka.config.mpi.Collective;
import org.fujizuka.mpi.Blocks;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Op;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Parts;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.rooted.LinearScatter;
import org.fujizuka.mpi.internal.group.Members;
import org.fujizuka.mpi.internal.transport.Operation;
import org.jspecify.annotations.Nullable;

/**
 * The collectives of an inter-communicator. A vector is reduced or broadcast inside each group and
 * crosses between their first ranks; blocks go straight to their peers.
 */
public enum InterCollectives implements CollectiveOperations {
  INSTANCE;

  private static Members remote(Invocation call) {
    return requireNonNull(call.comm.remote());
  }

  /** Whether this rank is in the group that has no root. */
  private static boolean isOppositeRoot(Invocation call, int root) {
    call.spend(call.costs().entryPs());
    if (root == Comm.ROOT || root == Comm.PROC_NULL) {
      return false;
    }
    Arguments.checkRoot(call, root, remote(call).size());
    return true;
  }

  private static void send(Invocation call, Buffer data, int peer) {
    call.await(call.sendTo(remote(call).world(peer), data, 0));
  }

  private static void receive(Invocation call, Buffer data, int peer) {
    call.await(call.receiveFrom(remote(call).world(peer), data, 0));
  }

  /**
   * The first ranks of the two groups exchange their bytes, and each broadcasts what it received.
   */
  public static void exchangeThroughLeaders(Invocation call, Buffer own, Buffer theirs) {
    if (call.rank() == 0) {
      exchangeWithRemoteLeader(call, own, theirs);
    }
    call.complete(call.nested(Collective.BCAST, Operands.of(theirs, 0)));
  }

  private static void exchangeWithRemoteLeader(Invocation call, Buffer own, Buffer theirs) {
    Operation receiving = call.receiveFrom(remote(call).world(0), theirs, 0);
    send(call, own, 0);
    call.await(receiving);
  }

  @Override
  public Pipeline barrier(Invocation call) {
    call.complete(call.nested(Collective.BARRIER, Operands.NONE));
    exchangeThroughLeaders(call, Buffer.ofSize(1), Buffer.ofSize(1));
    return Pipeline.ended();
  }

  @Override
  public Pipeline bcast(Invocation call, Buffer buffer, int root) {
    Arguments.declare(call, -1, null, buffer);
    if (isOppositeRoot(call, root)) {
      Buffer data = Arguments.stage(call, Arguments.buffer(call, buffer), false);
      if (call.rank() == 0) {
        receive(call, data, root);
      }
      if (data.bytes() > 0) {
        call.complete(call.nested(Collective.BCAST, Operands.of(data, 0)));
      }
      Arguments.unstage(call, data, buffer);
    } else if (root == Comm.ROOT) {
      send(call, Arguments.buffer(call, buffer), 0);
    }
    return Pipeline.ended();
  }

  /** Reduces inside the local group. Only its first rank has the result. */
  private static Buffer reduceInGroup(Invocation call, Buffer send, Op op) {
    Arguments.reduceWith(call, op, Arguments.buffer(call, send));
    Arguments.declare(call, -1, op, send);
    Buffer data = IntraCollectives.workingCopy(call, send);
    if (data.bytes() > 0) {
      call.complete(call.nested(Collective.REDUCE, Operands.of(data, 0)));
    }
    return data;
  }

  @Override
  public Pipeline reduce(Invocation call, Buffer send, @Nullable Buffer receive, Op op, int root) {
    if (isOppositeRoot(call, root)) {
      Buffer data = reduceInGroup(call, send, op);
      if (call.rank() == 0) {
        send(call, data, root);
      }
    } else if (root == Comm.ROOT) {
      Arguments.declare(call, -1, op, receive);
      receive(call, Arguments.buffer(call, receive), 0);
    }
    return Pipeline.ended();
  }

  @Override
  public Pipeline reduceOnAll(
      Invocation call, Collective collective, Buffer send, Buffer receive, Op op) {
    if (collective != Collective.ALLREDUCE) {
      throw call.error("an inter-communicator has no scan (MPI_ERR_COMM). Merge it first");
    }
    Buffer theirs = Arguments.stage(call, Arguments.buffer(call, receive), false);
    Buffer own = reduceInGroup(call, send, op);
    if (own.bytes() > 0) {
      exchangeThroughLeaders(call, own, theirs);
    }
    Arguments.unstage(call, theirs, receive);
    return Pipeline.ended();
  }

  @Override
  public Pipeline reduceScatter(
      Invocation call, Buffer send, Buffer receive, int @Nullable [] counts, Op op) {
    Parts shares = Arguments.shares(call, Arguments.buffer(call, send), counts);
    Buffer own =
        Arguments.share(call, Arguments.buffer(call, receive), shares.get(call.rank()).bytes());
    Buffer data = reduceInGroup(call, send, op);
    Parts theirs = shares.over(call.staging(data.bytes()));
    if (call.rank() == 0) {
      exchangeWithRemoteLeader(call, data, theirs.whole());
    }
    return LinearScatter.start(call, Operands.of(own, theirs, 0));
  }

  @Override
  public Pipeline gather(
      Invocation call, Collective collective, Buffer send, IntFunction<Blocks> receive, int root) {
    if (isOppositeRoot(call, root)) {
      send(call, Arguments.buffer(call, send), root);
    } else if (root == Comm.ROOT) {
      Blocks blocks = receive.apply(remote(call).size());
      IntStream.range(0, blocks.count()).forEach(peer -> receive(call, blocks.get(peer), peer));
    }
    return Pipeline.ended();
  }

  @Override
  public Pipeline scatter(
      Invocation call, Collective collective, IntFunction<Blocks> send, Buffer receive, int root) {
    if (isOppositeRoot(call, root)) {
      receive(call, Arguments.buffer(call, receive), root);
    } else if (root == Comm.ROOT) {
      Blocks blocks = send.apply(remote(call).size());
      IntStream.range(0, blocks.count()).forEach(peer -> send(call, blocks.get(peer), peer));
    }
    return Pipeline.ended();
  }

  @Override
  public Pipeline allgather(
      Invocation call, Collective collective, Buffer send, IntFunction<Blocks> receive) {
    Buffer own = Arguments.buffer(call, send);
    return exchange(call, _ -> own, receive.apply(remote(call).size()));
  }

  @Override
  public Pipeline alltoall(
      Invocation call,
      Collective collective,
      @Nullable IntFunction<Blocks> send,
      IntFunction<Blocks> receive) {
    if (send == null) {
      throw call.error("an inter-communicator has no MPI_IN_PLACE (MPI_ERR_BUFFER). Pass a buffer");
    }
    return exchange(call, send.apply(remote(call).size())::get, receive.apply(remote(call).size()));
  }

  private static Pipeline exchange(Invocation call, IntFunction<Buffer> sent, Blocks received) {
    List<Operation> transfers = new ArrayList<>();
    for (int peer = 0; peer < received.count(); peer++) {
      transfers.add(call.receiveFrom(remote(call).world(peer), received.get(peer), 0));
      transfers.add(call.sendTo(remote(call).world(peer), sent.apply(peer), 0));
    }
    return Pipeline.of(transfers);
  }
}
