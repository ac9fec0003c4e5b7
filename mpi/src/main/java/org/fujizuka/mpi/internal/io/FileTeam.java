package org.fujizuka.mpi.internal.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Op;
import org.fujizuka.mpi.StorageException;
import org.fujizuka.mpi.internal.collective.Operands;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.collective.call.Agreement;
import org.fujizuka.mpi.internal.collective.call.Invocation;
import org.fujizuka.mpi.internal.collective.reduction.DoublingAllreduce;
import org.fujizuka.mpi.internal.collective.reduction.DoublingScan;
import org.fujizuka.mpi.internal.collective.rooted.TreeBcast;
import org.fujizuka.mpi.internal.data.Basic;
import org.fujizuka.mpi.internal.data.Operator;
import org.fujizuka.mpi.internal.data.TypeMap;
import org.fujizuka.mpi.internal.pointtopoint.CommState;
import org.jspecify.annotations.Nullable;

/**
 * The ranks of one collective file call. A blocking call uses the collectives of the file's
 * communicator. A non-blocking one runs its own in the call's context, since several may be under
 * way at once.
 */
final class FileTeam {
  private final Comm comm;

  /** Null unless the call is non-blocking. */
  private final @Nullable Invocation background;

  FileTeam(Comm comm, @Nullable Invocation background) {
    this.comm = comm;
    this.background = background;
  }

  /**
   * Starts a blocking call. It synchronises under the file call's name, so that a deadlock report
   * shows that name and not one of the collectives that follow.
   */
  static Invocation meet(Comm comm, String name) {
    Invocation call = Invocation.next(CommState.of(comm), name);
    Agreement.allHold(call, true);
    return call;
  }

  private void inOwnContext(Op op, TypeMap type, Function<Invocation, Pipeline> algorithm) {
    Invocation step = requireNonNull(background).among(background.members());
    step.reduceWith((Operator) op, type);
    step.withScratch(() -> algorithm.apply(step));
  }

  void allreduce(Buffer values, Op op) {
    if (background == null) {
      comm.allreduce(Buffer.IN_PLACE, values, op);
    } else {
      inOwnContext(
          op, (TypeMap) values.type(), step -> new DoublingAllreduce(step, Operands.of(values, 0)));
    }
  }

  /** Combines the values of the ranks before this one. Rank 0 gets 0. */
  long exscan(long value, Op op) {
    long[] before = {value};
    if (background == null) {
      comm.exscan(Buffer.IN_PLACE, Buffer.of(before), op);
    } else {
      inOwnContext(
          op, Basic.LONG, step -> DoublingScan.exclusive(step, Operands.of(Buffer.of(before), 0)));
    }
    return comm.rank() == 0 ? 0 : before[0];
  }

  private void bcast(Buffer data, int root) {
    if (background == null) {
      comm.bcast(data, root);
    } else {
      TreeBcast.binomial(background.among(background.members()), Operands.of(data, root));
    }
  }

  /** Has one rank find a value, and gives all ranks that value or its error. */
  long foundBy(int rank, LongSupplier finder) {
    long[] value = {0};
    runAndAgree(comm.rank() == rank, () -> value[0] = finder.getAsLong());
    bcast(Buffer.of(value), rank);
    return value[0];
  }

  /** Runs a step on the ranks that take part. All wait for it, and all throw if it fails on one. */
  void runAndAgree(boolean takesPart, Runnable step) {
    agree(attempt(takesPart, step));
  }

  /** Runs a step if this rank takes part, and returns its error or null. */
  static @Nullable StorageException attempt(boolean takesPart, Runnable step) {
    try {
      if (takesPart) {
        step.run();
      }
      return null;
    } catch (StorageException failed) {
      return failed;
    }
  }

  /** If any rank has an error, throws that of the lowest such rank on every rank. */
  void agree(@Nullable StorageException fault) {
    int[] first = {fault == null ? comm.size() : comm.rank()};
    allreduce(Buffer.of(first), Op.MIN);
    if (first[0] < comm.size()) {
      byte[] text =
          fault == null ? new byte[0] : (fault.error() + " " + fault.getMessage()).getBytes(UTF_8);
      int[] length = {text.length};
      bcast(Buffer.of(length), first[0]);
      text = Arrays.copyOf(text, length[0]);
      bcast(Buffer.of(text), first[0]);
      String[] parts = new String(text, UTF_8).split(" ", 2);
      throw new StorageException(parts[0], parts[1]);
    }
  }
}
