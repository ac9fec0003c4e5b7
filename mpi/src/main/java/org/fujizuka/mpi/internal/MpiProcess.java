package org.fujizuka.mpi.internal;

import static java.util.Objects.requireNonNull;

import java.io.PrintStream;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.fujizuka.actors.RankContext;
import org.fujizuka.actors.RankProcess;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Mpi;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.Stuck;
import org.jspecify.annotations.Nullable;

/**
 * One rank's process: it runs the program on a fiber, puts the fiber aside while the program waits,
 * and lets the library see messages only inside MPI calls. Owned by its partition's thread.
 */
public final class MpiProcess implements RankProcess {
  /** A rank that never waits lets virtual time catch up once it is this far ahead. */
  private static final long MAX_LEAD_PS = 50_000_000;

  private enum Phase {
    BEFORE_INIT,
    INITIALISED,
    FINALISED
  }

  private final Library library;
  private final RankContext context;
  private final Endpoint endpoint;
  private final PointToPoint pointToPoint;
  private @Nullable Fiber fiber;
  private Phase phase = Phase.BEFORE_INIT;
  private boolean ended;
  private int heldLocks;

  /** Messages that came while the program was outside MPI. */
  private @Nullable Deque<PeerMessage> inbox;

  private @Nullable Polling polling;
  private @Nullable PrintStream @Nullable [] ownStreams;

  /** How many more awaited operations must finish before the program goes on. */
  private int missing;

  // The current or latest call that waits or polls, for the report of a hang.
  private String call = "";
  private @Nullable Operation first;
  private Operation @Nullable [] several;

  MpiProcess(Library library, RankContext context) {
    this.library = library;
    this.context = context;
    endpoint = new Endpoint(library, context);
    pointToPoint = new PointToPoint(library, endpoint);
  }

  /** {@code MPI_Init} for the calling rank. */
  public static Mpi init() {
    MpiProcess process = Fiber.currentProcess();
    if (process == null) {
      throw new MpiException(
          "MPI_Init was called outside a rank. Start the program with mpiexec in a job script, and"
              + " call MPI from main's thread");
    } else if (process.phase != Phase.BEFORE_INIT) {
      throw new MpiException(
          "MPI_Init was called twice. Pass on the Mpi that the first call returned");
    }
    process.phase = Phase.INITIALISED;
    World world = new World(process);
    world.meet();
    return new Session(process, world);
  }

  @Override
  public void start() {
    fiber = new Fiber(this, this::runProgram);
    wake();
  }

  private void runProgram() {
    try {
      library.program().run();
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
    if (ended) {
      return;
    }
    ended = true;
    fiber = null;
    context.exit(endpoint.clockPs(), status, status == 0 ? "" : cause);
    if (phase == Phase.FINALISED) {
      progress();
    }
  }

  @Override
  public void wake() {
    endpoint.catchUp();
    // A wake is left over if the program caught the error of a call that could not block.
    if (fiber != null) {
      fiber.run();
    }
  }

  @Override
  public void receive(PeerMessage message) {
    // On the real machine a finished rank still waits, and answers, inside MPI_Finalize.
    if (missing > 0 || (ended && phase == Phase.FINALISED)) {
      endpoint.catchUp();
      pointToPoint.handle(message);
      if (missing <= 0 && !ended) {
        wake();
      }
    } else {
      if (inbox == null) {
        inbox = new ArrayDeque<>(4);
      }
      inbox.add(message);
    }
  }

  @Override
  public @Nullable Stuck stuck() {
    Operation operation =
        several == null
            ? first
            : Arrays.stream(several).filter(each -> !each.isDone()).findFirst().orElse(null);
    if (ended || operation == null || operation.need == null) {
      return null;
    }
    Stuck.Need need = operation.need;
    int peer =
        operation.peer == Comm.ANY_SOURCE && need == Stuck.Need.PROGRESS
            ? operation.source()
            : operation.peer;
    long limit = peer < 0 ? 0 : pointToPoint.eagerLimit(peer, need);
    return new Stuck(rank(), call, need, peer, operation.tag, operation.buffer.bytes(), limit);
  }

  void requireOwner(String name) {
    if (Fiber.currentProcess() != this) {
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

  Operation start(Buffer buffer, int peer, int tag, boolean send) {
    Operation operation =
        new Operation(
            this, requireNonNull(buffer, "the buffer is null (MPI_ERR_BUFFER)"), peer, tag);
    if (peer == Comm.PROC_NULL) {
      operation.describe(Comm.PROC_NULL, Comm.ANY_TAG, 0);
      operation.finish();
    } else if (send) {
      pointToPoint.send(operation);
    } else {
      pointToPoint.receive(operation);
    }
    polling = null;
    return operation;
  }

  /** Handles the messages that have come. */
  void progress() {
    while (inbox != null && !inbox.isEmpty()) {
      pointToPoint.handle(inbox.remove());
      polling = null;
    }
  }

  /** Blocks until one operation has finished. */
  void await(String name, Operation operation) {
    enter(name);
    progress();
    call = name;
    if (!operation.isDone()) {
      first = operation;
      several = null;
      operation.awaited = true;
      block(1);
    }
    operation.report(name);
    limitLead();
  }

  void awaitAll(String name, Operation[] operations) {
    progress();
    call = name;
    int unfinished = 0;
    for (Operation operation : operations) {
      if (!operation.isDone() && !operation.awaited) {
        operation.awaited = true;
        unfinished++;
      }
    }
    if (unfinished > 0) {
      several = operations;
      block(unfinished);
    }
    for (Operation operation : operations) {
      operation.report(name);
    }
    limitLead();
  }

  /** Blocks until any of some operations has finished. */
  void awaitAny(String name, Operation[] operations) {
    progress();
    call = name;
    if (Arrays.stream(operations).noneMatch(Operation::isDone)) {
      several = operations;
      Arrays.stream(operations).forEach(operation -> operation.awaited = true);
      block(1);
      Arrays.stream(operations).forEach(operation -> operation.awaited = false);
    }
  }

  private void block(int operations) {
    missing = operations;
    polling = null;
    try {
      pause();
    } finally {
      missing = 0;
    }
  }

  void awaitedFinished() {
    missing--;
  }

  boolean test(Operation operation) {
    enter("MPI_Test");
    progress();
    if (!operation.isDone()) {
      call = "MPI_Test";
      first = operation;
      several = null;
      if (polling == null) {
        polling = new Polling(library.placement().ranks());
      }
      endpoint.spend(polling.fail(library.costs().pollPs()));
      sleep();
      progress();
    }
    if (operation.isDone()) {
      operation.report("MPI_Test");
    }
    return operation.isDone();
  }

  void readClock() {
    if (polling != null) {
      polling.readClock();
    }
  }

  void compute(long picos) {
    if (polling != null) {
      polling.computed();
    }
    endpoint.spend(picos);
    sleep();
  }

  private void limitLead() {
    if (endpoint.clockPs() - context.nowPs() > MAX_LEAD_PS) {
      sleep();
    }
  }

  /** Lets virtual time reach this rank's clock. */
  private void sleep() {
    if (endpoint.clockPs() > context.nowPs()) {
      context.wakeAt(endpoint.clockPs(), polling != null && polling.looksEndless());
      pause();
    }
  }

  private void pause() {
    if (heldLocks > 0) {
      throw cannotBlock("under a lock, which all ranks share. Release it before the call");
    }
    Fiber.pause();
  }

  /** Fails the job even if the program catches the exception, since its wait cannot be undone. */
  MpiException cannotBlock(String where) {
    MpiException exception =
        new MpiException("the rank had to wait, in MPI or in compute, " + where);
    end(1, ended ? "" : ProgramFault.report(exception));
    return exception;
  }

  void countLock(int change) {
    heldLocks = Math.max(0, heldLocks + change);
  }

  void abort(int status, String cause) {
    end(status, cause);
    heldLocks = 0;
    pause();
  }

  void finalise() {
    if (phase != Phase.FINALISED) {
      enter("MPI_Finalize");
      progress();
      phase = Phase.FINALISED;
    }
  }

  /** What the program has put in the places of {@code System.out} and {@code System.err}. */
  @Nullable PrintStream[] ownStreams() {
    if (ownStreams == null) {
      ownStreams = new PrintStream[2];
    }
    return ownStreams;
  }

  int rank() {
    return endpoint.rank();
  }

  Endpoint endpoint() {
    return endpoint;
  }

  Library library() {
    return library;
  }
}
