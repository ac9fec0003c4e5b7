package org.fujizuka.mpi.internal.acp;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Optional;
import org.fujizuka.mpi.acp.AcpCollective;
import org.fujizuka.mpi.internal.transport.Operation;
import org.fujizuka.protocol.mpi.AcpMessage;
import org.jspecify.annotations.Nullable;

/** One process's handle on a collective, as a member or as the master. */
public final class Membership implements AcpCollective {
  private final AcpSession session;
  private final long id;
  private final int masterProcess;
  private final @Nullable Master master;
  private final boolean member;
  private final long[] keys;
  private @Nullable Operation round;
  private boolean ready;
  private boolean started;
  private boolean freed;
  private boolean begun;

  Membership(
      AcpSession session,
      long id,
      int masterProcess,
      @Nullable Master master,
      boolean member,
      long[] keys) {
    this.session = session;
    this.id = id;
    this.masterProcess = masterProcess;
    this.master = master;
    this.member = member;
    this.keys = keys;
  }

  private void enter(String call, boolean issues) {
    session.enter(call, issues);
    if (freed) {
      throw session.error(call + ": the collective has been freed. Free it last");
    }
  }

  @Override
  public void ready() {
    enter("AcpCollective.ready", true);
    if (!member || ready) {
      throw session.error(
          "AcpCollective.ready: "
              + (member
                  ? "the last round is not complete. Wait for it first"
                  : "this rank is no member. A master outside the group only starts"));
    }
    ready = true;
    begun = true;
    round = round == null ? AcpSession.pending() : round;
    session.onThread(() -> session.send(masterProcess, Long.BYTES, new AcpMessage.Ready(id)));
  }

  @Override
  public void start() {
    enter("AcpCollective.start", true);
    if (master == null || started) {
      throw session.error(
          "AcpCollective.start: "
              + (master == null
                  ? "this rank is not the master. Members call ready"
                  : "the last round is not complete. Wait for it first"));
    }
    started = true;
    begun = true;
    round = round == null ? AcpSession.pending() : round;
    session.onThread(master::start);
  }

  private void requireRound(String call) {
    enter(call, false);
    if (!begun) {
      throw session.error(
          call + ": no round has begun. A member calls ready first, and the master start");
    }
  }

  void onFlag(long atPs) {
    requireNonNull(round).finish(atPs);
    round = null;
    ready = false;
    started = false;
    if (freed) {
      release();
    }
  }

  @Override
  public boolean test() {
    requireRound("AcpCollective.test");
    if (round != null) {
      session.owner().failPoll("AcpCollective.test", round);
    }
    return round == null;
  }

  @Override
  public void await() {
    requireRound("AcpCollective.await");
    awaitRound("AcpCollective.await");
  }

  @Override
  public void free() {
    enter("AcpCollective.free", true);
    freed = true;
    if (round == null) {
      release();
    }
  }

  private void release() {
    Arrays.stream(keys).forEach(session.regions()::unregister);
    Optional.ofNullable(master).ifPresent(Master::free);
    session.collectives().forget(id);
  }

  /** Called when a reset has freed everything. */
  void drop() {
    freed = true;
  }

  void awaitRound(String call) {
    if (round != null) {
      session.owner().await(call, round);
    }
  }
}
