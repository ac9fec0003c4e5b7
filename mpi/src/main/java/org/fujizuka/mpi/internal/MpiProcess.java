package org.fujizuka.mpi.internal;

import static java.util.Objects.requireNonNull;

import java.io.PrintStream;
import java.util.Optional;
import org.fujizuka.actors.rank.RankContext;
import org.fujizuka.actors.rank.RankProcess;
import org.fujizuka.config.mca.Mca;
import org.fujizuka.jobs.MemoryHome;
import org.fujizuka.kernel.Fiber;
import org.fujizuka.mpi.Mpi;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.internal.acp.AcpSession;
import org.fujizuka.mpi.internal.statistics.Counters;
import org.fujizuka.mpi.internal.transport.Endpoint;
import org.fujizuka.mpi.internal.transport.Transport;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.result.Stuck;
import org.jspecify.annotations.Nullable;

/**
 * One rank's process: it runs the program on a fiber, from its start to its exit. Owned by its
 * partition's thread.
 */
public final class MpiProcess implements RankProcess, Fiber.Owner {
  private enum Phase {
    BEFORE_INIT,
    INITIALISED,
    FINALISED
  }

  private final Library library;
  private final RankContext context;
  private final Endpoint endpoint;
  private final Transport transport;
  private final Waits waits;
  private @Nullable Fiber fiber;
  private Phase phase = Phase.BEFORE_INIT;
  private boolean ended;
  private int heldLocks;
  private @Nullable PrintStream @Nullable [] ownStreams;
  private @Nullable RankState state;
  private @Nullable LiveRequests liveRequests;
  private @Nullable AttachedBuffer attachedBuffer;
  private @Nullable RankStorage storage;
  private @Nullable RankConsole console;
  private @Nullable RankClock clock;
  private @Nullable AcpSession acp;

  /** Null for a rank that runs in the JVM. */
  @Nullable RankSignals signals;

  MpiProcess(Library library, RankContext context) {
    this.library = library;
    this.context = context;
    endpoint = new Endpoint(library.fabric(), context);
    transport =
        new Transport(
            endpoint, library.mca().isOn(Mca.Parameter.MPI_PRINT_STATS) ? new Counters() : null);
    waits = new Waits(this, context, endpoint, transport);
  }

  Mpi initialise() {
    if (phase != Phase.BEFORE_INIT) {
      throw new MpiException(
          "MPI_Init was called twice. Pass on the Mpi that the first call returned");
    }
    phase = Phase.INITIALISED;
    return Session.open(this);
  }

  @Override
  public void start() {
    fiber = new Fiber(this, this::runProgram);
    wake();
  }

  @Override
  public Optional<MemoryHome> memoryHome() {
    return role().cohort().homes().isEmpty()
        ? Optional.empty()
        : Optional.of(role().cohort().homes().get(worldRank()));
  }

  private void runProgram() {
    try {
      role().program().run();
      if (storage != null) {
        storage.disk.closeAll();
      }
      if (acp != null) {
        acp.finish();
      }
      if (usesAcp()) {
        end(1, "ended without acp_finalize. Close its Acp, as try (Acp acp = Acp.init()) does");
      }
      end(
          phase == Phase.INITIALISED ? 1 : 0,
          "ended without MPI_Finalize. Close its Mpi, as try (Mpi mpi = Mpi.init()) does");
    } catch (OutOfMemoryError emulators) {
      throw emulators;
    } catch (Throwable thrown) {
      end(1, ended ? "" : ProgramFault.report(thrown));
    }
  }

  private void end(int status, String cause) {
    end(status, cause, false);
  }

  /**
   * The process returns a status of its own, which after MPI_Finalize does not cut the others
   * short.
   */
  void exit(int status, String cause) {
    exit(status, cause, phase == Phase.FINALISED);
  }

  void exit(int status, String cause, boolean alone) {
    if (storage != null) {
      storage.disk.closeAll();
    }
    end(status, cause, alone);
    pause();
  }

  private void end(int status, String cause, boolean finalised) {
    if (ended) {
      return;
    }
    ended = true;
    fiber = null;
    context.exit(endpoint.clockPs(), status, status == 0 ? "" : cause, finalised);
    if (phase == Phase.FINALISED) {
      waits.progress();
    }
  }

  @Override
  public void wake() {
    endpoint.catchUp();
    enterState();
    // A wake is left over if the program caught the error of a call that could not block.
    if (fiber != null) {
      fiber.run();
    }
  }

  @Override
  public void receive(PeerMessage message) {
    // On the real machine a finished rank still waits, and answers, inside MPI_Finalize.
    boolean goesOn = false;
    enterState();
    try {
      goesOn =
          message instanceof PeerMessage.Global global
              ? waits.beside(() -> acp().receive(global))
              : waits.receive(message, ended && phase == Phase.FINALISED);
    } catch (MpiException mistake) {
      endpoint.fail("failed: " + mistake.getMessage());
    }
    if (goesOn && !ended) {
      wake();
    }
  }

  @Override
  public int prefetch(Object message) {
    return (int) endpoint.clockPs()
        + waits.prefetch()
        + transport.prefetch(message)
        + (fiber == null || fiber.isDone() ? 1 : 0);
  }

  @Override
  public void resume() {
    storage().disk.resume();
    wake();
  }

  @Override
  public void signal(int number) {
    if (signals != null && !ended && library.guests().survives(rank(), number)) {
      signals.post(number);
      wake();
    } else if (fiber != null && storage != null && storage.disk.isInCall()) {
      storage.disk.afterCall(
          () -> {
            die(number);
            Fiber.pause();
          });
    } else if (fiber != null) {
      endpoint.spend(context.nowPs() - endpoint.clockPs());
      fiber = new Fiber(this, () -> die(number));
      fiber.run();
    }
  }

  /** The kernel closes a dead process's files, which takes as long as their flush. */
  private void die(int signal) {
    library.guests().close(rank());
    heldLocks = 0;
    if (storage != null) {
      storage.disk.closeAll();
    }
    end(RankSignals.DEATH_STATUS + signal, "died of signal " + signal, true);
  }

  RankSignals listen(RankSignals.Receiver receiver) {
    signals = new RankSignals(this, context, receiver);
    return signals;
  }

  @Override
  public @Nullable Stuck stuck() {
    Stuck stuck = ended ? null : waits.stuck();
    return stuck == null ? null : stuck.at(library.guests().placeOf(rank()));
  }

  void requireOwner(String name) {
    if (Fiber.owner(MpiProcess.class) != this) {
      throw new MpiException(
          name
              + " was called from another rank or thread than the one that owns this object. Call"
              + " MPI from main's thread, and share nothing between ranks");
    }
  }

  /** Checks that the program may communicate now. */
  void enter(String name) {
    requireOwner(name);
    if (phase == Phase.FINALISED) {
      throw new MpiException(name + " was called after MPI_Finalize. Close the Mpi last");
    }
  }

  /** Puts the program aside until the next {@link #wake}. */
  void pause() {
    if (heldLocks > 0) {
      throw cannotBlock("under a lock, which all ranks share. Release it before the call");
    }
    Fiber.pause();
  }

  /**
   * One that polls goes on within the window, or its polls would never look like all that is left.
   */
  void giveWay() {
    context.yieldToOtherNodes(waits.isPolling() ? context.nowPs() : endpoint.clockPs());
    pause();
  }

  boolean isAlone() {
    return context.isOnlyPartition();
  }

  /** Fails the job even if the program catches the exception, since its wait cannot be undone. */
  @Override
  public MpiException cannotBlock(String where) {
    MpiException exception =
        new MpiException("the rank had to wait, in MPI or in compute, " + where);
    end(1, ended ? "" : ProgramFault.report(exception));
    return exception;
  }

  void countLock(int change) {
    heldLocks = Math.max(0, heldLocks + change);
  }

  /** Fails the job, and does not return. */
  void abort(int status, String cause) {
    end(status, cause);
    heldLocks = 0;
    pause();
  }

  /** Returns false if that has been done. */
  boolean finalise() {
    if (phase == Phase.FINALISED) {
      return false;
    }
    enter("MPI_Finalize");
    waits.progress();
    phase = Phase.FINALISED;
    transport.close();
    if (liveRequests != null) {
      liveRequests.reportLeaks(endpoint);
    }
    return true;
  }

  /** What the program has put in the places of {@code System.out} and {@code System.err}. */
  @Nullable PrintStream[] ownStreams() {
    if (ownStreams == null) {
      ownStreams = new PrintStream[2];
    }
    return ownStreams;
  }

  private void enterState() {
    if (state != null) {
      state.enter();
    }
  }

  RankState state() {
    if (state == null) {
      state = new RankState();
    }
    return state;
  }

  LiveRequests liveRequests() {
    if (liveRequests == null) {
      liveRequests = new LiveRequests();
    }
    return liveRequests;
  }

  AttachedBuffer attachedBuffer() {
    if (attachedBuffer == null) {
      attachedBuffer = new AttachedBuffer(this);
    }
    return attachedBuffer;
  }

  RankStorage storage() {
    if (storage == null) {
      storage = new RankStorage(this, context);
    }
    return storage;
  }

  RankConsole console() {
    if (console == null) {
      console = new RankConsole(this);
    }
    return console;
  }

  RankClock clock() {
    if (clock == null) {
      clock = new RankClock(this);
    }
    return clock;
  }

  /** Another rank's message may come before this one's {@code acp_init}. */
  AcpSession acp() {
    if (acp == null) {
      acp = new AcpSession(new AcpGuest(this));
    }
    return acp;
  }

  boolean usesAcp() {
    return acp != null && acp.isOpen();
  }

  /** In its own {@code MPI_COMM_WORLD}. */
  int worldRank() {
    return rank() - role().world().world(0);
  }

  Role role() {
    return requireNonNull(library.roles().floorEntry(rank())).getValue();
  }

  /** This rank's time since its job began. */
  long jobPs() {
    return endpoint.clockPs() - library.fabric().booking().beginPs();
  }

  String nodeId() {
    return library.machine().packaging().nodeId(library.geometry().physical(endpoint.node()));
  }

  int rank() {
    return endpoint.rank();
  }

  Endpoint endpoint() {
    return endpoint;
  }

  Transport transport() {
    return transport;
  }

  Waits waits() {
    return waits;
  }

  Library library() {
    return library;
  }
}
