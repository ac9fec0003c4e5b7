package org.fujizuka.mpi.internal.onesided;

import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.internal.data.Basic;
import org.fujizuka.mpi.internal.data.Packing;
import org.fujizuka.mpi.internal.data.Predefined;
import org.fujizuka.mpi.internal.transport.AccessHandler;
import org.fujizuka.mpi.internal.transport.Receiver;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.PeerMessage.Access;
import org.fujizuka.protocol.PeerMessage.AccessKind;

/** One window at its target: its memory, its lock, and the order of each origin's atomic calls. */
public final class WindowTarget implements AccessHandler {

  private final Buffer window;
  private final Deque<Access> waiting = new ArrayDeque<>(0);
  private final Int2IntMap served = new Int2IntOpenHashMap(0);
  private final Long2ObjectMap<Access> outOfOrder = new Long2ObjectOpenHashMap<>(0);
  private int lockHolders;
  private boolean exclusive;

  WindowTarget(Buffer window) {
    this.window = window;
  }

  @Override
  public void serve(Access access, Answers answers) {
    switch (access.kind()) {
      case LOCK_SHARED, LOCK_EXCLUSIVE -> {
        waiting.add(access);
        grantLocks(answers);
      }
      case UNLOCK -> {
        lockHolders--;
        grant(access, answers);
        grantLocks(answers);
      }
      case PUT, GET -> move(access, answers);
      case ACCUMULATE, GET_ACCUMULATE, COMPARE_AND_SWAP -> {
        int origin = access.source();
        outOfOrder.put(Receiver.key(origin, access.sequence()), access);
        while (outOfOrder.containsKey(Receiver.key(origin, served.get(origin)))) {
          Access next = outOfOrder.remove(Receiver.key(origin, served.get(origin)));
          served.put(origin, next.sequence() + 1);
          move(next, answers);
        }
      }
    }
  }

  private void grantLocks(Answers answers) {
    while (!waiting.isEmpty()
        && (lockHolders == 0
            || (!exclusive && waiting.element().kind() == AccessKind.LOCK_SHARED))) {
      lockHolders++;
      exclusive = waiting.element().kind() == AccessKind.LOCK_EXCLUSIVE;
      grant(waiting.remove(), answers);
    }
  }

  private static void grant(Access access, Answers answers) {
    answers.send(access.source(), 0, new PeerMessage.Answer(access.ticket(), true, null));
  }

  private void move(Access access, Answers answers) {
    boolean inside =
        access.displacement() <= window.count()
            && access.displacement() * window.type().extent() + access.spanBytes()
                <= window.bytes();
    boolean fetches =
        inside && access.kind() != AccessKind.PUT && access.kind() != AccessKind.ACCUMULATE;
    byte[] before = inside && Packing.hasContents(window) ? apply(access) : null;
    answers.send(
        access.source(),
        fetches ? access.bytes() : 0,
        new PeerMessage.Answer(access.ticket(), inside, fetches ? before : null));
  }

  /** Returns what the memory held before, unless it is only put to. */
  private byte[] apply(Access access) {
    long start = access.displacement() * window.type().extent();
    long[] runs = access.runs() == null ? new long[] {0, access.bytes()} : access.runs();
    ByteBuffer before = ByteBuffer.allocate((int) access.bytes());
    for (int run = 0; run < runs.length && access.kind() != AccessKind.PUT; run += 2) {
      before.put(Packing.read(window.slice(start + runs[run], runs[run + 1])));
    }
    byte[] data = access.data();
    if (data != null) {
      byte[] after = updated(access, before.array(), data);
      for (int run = 0, at = 0; run < runs.length; at += (int) runs[run + 1], run += 2) {
        Packing.write(
            window.slice(start + runs[run], runs[run + 1]),
            Arrays.copyOfRange(after, at, at + (int) runs[run + 1]));
      }
    }
    return before.array();
  }

  private static byte[] updated(Access access, byte[] before, byte[] data) {
    if (access.kind() == AccessKind.PUT) {
      return data;
    }
    if (access.kind() == AccessKind.COMPARE_AND_SWAP) {
      // The new value comes first, and then the one to compare with.
      return Arrays.equals(before, 0, before.length, data, before.length, data.length)
          ? data
          : before;
    }
    byte[] after = before.clone();
    Predefined.valueOf(access.operation())
        .combine(
            MemorySegment.ofArray(data),
            MemorySegment.ofArray(after),
            after.length,
            Basic.valueOf(access.type()));
    return after;
  }
}
