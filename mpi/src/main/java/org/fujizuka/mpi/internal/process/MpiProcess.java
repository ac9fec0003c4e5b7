package org.fujizuka.mpi.internal.process;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import org.fujizuka.actors.rank.RankContext;
import org.fujizuka.actors.rank.RankProcess;
import org.fujizuka.config.mca.Mca;
import org.fujizuka.kernel.Fiber;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.internal.diagnosis.ProgramFault;
import org.fujizuka.mpi.internal.endpoint.Endpoint;
import org.fujizuka.mpi.internal.library.HostShortage;
import org.fujizuka.mpi.internal.statistics.Counters;
import org.fujizuka.mpi.internal.transport.Transport;
import org.fujizuka.protocol.PeerMessage;
import org.fujizuka.protocol.result.Stuck;
import org.jspecify.annotations.Nullable;

/**
 * One rank's process, which runs the program on a fiber, or as {@link Task}s, from its start to its
 * exit. Only its partition's thread may use it. The subclass adds the parts that are built on a
 * process, such as files and ACP.
 */
public abstract class MpiProcess implements RankProcess, Fiber.Owner {
  private enum Phase {
    BEFORE_INIT,
    INITIALISED,
    FINALISED
  }

  private final LaunchContext launch;
  private final RankContext context;
  private final Endpoint endpoint;
  private final Transport transport;
  private final Waits waits;

  /** Null while the rank waits between two steps of a task. */
  private @Nullable Fiber fiber;

  private @Nullable Tasks tasks;
  private Phase phase = Phase.BEFORE_INIT;
  private boolean ended;
  private int heldLocks;
  private @Nullable LiveRequests liveRequests;
  private @Nullable AttachedBuffer attachedBuffer;
  private @Nullable RankConsole console;
  private @Nullable RankClock clock;

  /** Null for a rank that runs in the JVM. */
  @Nullable RankSignals signals;

  @SuppressWarnings("this-escape") // Waits only stores the reference.
  protected MpiProcess(LaunchContext launch, RankContext context) {
    this.launch = launch;
    this.context = context;
    endpoint = new Endpoint(launch.config(), context);
    transport =
        new Transport(
            endpoint, launch.mca().isOn(Mca.Parameter.MPI_PRINT_STATS) ? new Counters() : null);
    waits = new Waits(this, context, endpoint, transport);
  }

  /** The process whose fiber is calling, or null on any other thread. */
  public static @Nullable MpiProcess current() {
    return Fiber.owner(MpiProcess.class);
  }

  /** Called before any of the program's code may run on this thread. */
  protected abstract void beforeProgramRuns();

  /** Closes the files that the program has left open, which takes virtual time. */
  protected abstract void closeFiles();

  protected abstract boolean isInFileCall();

  public abstract MemoryWatch memoryWatch();

  /** Runs the action on the program's fiber when the current file call ends. */
  protected abstract void afterFileCall(Runnable action);

  /** Handles a message for ACP, on the clock of its thread. */
  protected abstract void receiveAcp(PeerMessage.Global message);

  /** Lets ACP finish its work once the program has returned. */
  protected abstract void finishAcp();

  /** Whether the program is between {@code acp_init} and {@code acp_finalize}. */
  protected abstract boolean usesAcp();

  /** Records that the program has called {@code MPI_Init}. */
  public void initialise() {
    if (phase != Phase.BEFORE_INIT) {
      throw new MpiException(
          "MPI_Init was called twice. Pass on the Mpi that the first call returned");
    }
    phase = Phase.INITIALISED;
    endpoint.noteCall("MPI_Init", false);
  }

  @Override
  public void start() {
    fiber = new Fiber(this, () -> runProgram(true));
    wake();
  }

  /** Runs the program to its end, or until one of its tasks has to wait. */
  private void runProgram(boolean fromStart) {
    try {
      if (fromStart) {
        appContext().program().run();
      }
      if (tasks != null && !tasks.run()) {
        return;
      }
      closeFiles();
      finishAcp();
      if (usesAcp()) {
        end(1, "ended without acp_finalize. Close its Acp, as try (Acp acp = Acp.init()) does");
      }
      end(
          phase == Phase.INITIALISED ? 1 : 0,
          "ended without MPI_Finalize. Close its Mpi, as try (Mpi mpi = Mpi.init()) does");
    } catch (OutOfMemoryError | HostShortage hostError) {
      throw hostError;
    } catch (Throwable thrown) {
      if (!ended) {
        appContext().program().onFault(thrown);
      }
      end(1, ended ? "" : ProgramFault.report(thrown));
    }
  }

  private void end(int status, String cause) {
    end(status, cause, false);
  }

  /**
   * Ends the process with a status. After {@code MPI_Finalize}, a failure does not stop the other
   * ranks.
   */
  public void exit(int status, String cause) {
    exit(status, cause, phase == Phase.FINALISED);
  }

  public void exit(int status, String cause, boolean alone) {
    closeFiles();
    end(status, cause, alone);
    pause();
  }

  private void end(int status, String cause, boolean finalised) {
    if (ended) {
      return;
    }
    ended = true;
    fiber = null;
    tasks = null;
    appContext().reportExit(endpoint, status, cause);
    context.exit(endpoint.clockPs(), status, status == 0 ? "" : cause, finalised);
    if (phase == Phase.FINALISED) {
      waits.progress();
    }
  }

  @Override
  public void wake() {
    endpoint.catchUp();
    beforeProgramRuns();
    // There is neither if the program has already failed in a call that could not block.
    if (fiber != null || (tasks != null && !ended)) {
      Fiber running = fiber != null ? fiber : new Fiber(this, () -> runProgram(false));
      running.run();
      // A fiber that a step has blocked on is kept. Mostly there is nothing to store.
      if (fiber != null || !running.isDone()) {
        fiber = running.isDone() || ended ? null : running;
      }
    }
  }

  @Override
  public void receive(PeerMessage message) {
    // On the real machine a finished rank still waits, and answers, inside MPI_Finalize.
    boolean continues = false;
    beforeProgramRuns();
    try {
      continues =
          message instanceof PeerMessage.Global global
              ? waits.runOnAcpThread(() -> receiveAcp(global))
              : waits.receive(message, ended && phase == Phase.FINALISED);
    } catch (MpiException error) {
      endpoint.fail("failed: " + error.getMessage());
    }
    if (continues && !ended) {
      wake();
    }
  }

  @Override
  public int prefetch(int depth, @Nullable Object message) {
    if (depth == 0) {
      return heldLocks + (signals == null ? 0 : 1);
    }
    return (int) endpoint.clockPs()
        + waits.prefetch(depth)
        + transport.prefetch(depth, message)
        + (fiber == null || fiber.isDone() ? 1 : 0)
        + (tasks == null ? 0 : tasks.prefetch(depth));
  }

  @Override
  public void signal(int number) {
    if (signals != null && !ended && launch.nativeProcesses().survives(rank(), number)) {
      signals.post(number);
      wake();
    } else if (fiber != null && isInFileCall()) {
      afterFileCall(
          () -> {
            die(number);
            Fiber.pause();
          });
    } else if (fiber != null || tasks != null) {
      endpoint.spend(context.nowPs() - endpoint.clockPs());
      fiber = new Fiber(this, () -> die(number));
      fiber.run();
    }
  }

  /** The kernel closes a dead process's files, which takes as long as their flush. */
  private void die(int signal) {
    launch.nativeProcesses().close(rank());
    heldLocks = 0;
    closeFiles();
    end(RankSignals.DEATH_STATUS + signal, "died of signal " + signal, true);
  }

  public RankSignals listen(RankSignals.Receiver receiver) {
    signals = new RankSignals(this, context, receiver);
    return signals;
  }

  @Override
  public @Nullable Stuck stuck() {
    Stuck stuck = ended ? null : waits.stuck();
    return stuck == null ? null : stuck.at(launch.nativeProcesses().placeOf(this));
  }

  public void requireOwner(String name) {
    if (MpiProcess.current() != this) {
      throw new MpiException(
          name
              + " was called from another rank or thread than the one that owns this object. Call"
              + " MPI from main's thread, and share nothing between ranks");
    }
  }

  /** Checks that the program may communicate now. */
  public void enter(String name) {
    requireOwner(name);
    if (phase == Phase.FINALISED) {
      throw new MpiException(name + " was called after MPI_Finalize. Close the Mpi last");
    }
    endpoint.noteCall(name, false);
  }

  /** Suspends the program until the next {@link #wake}. */
  public void pause() {
    if (heldLocks > 0) {
      throw cannotBlock("under a lock, which all ranks share. Release it before the call");
    }
    Fiber.pause();
  }

  /**
   * Lets other nodes run. A polling rank resumes within the same window, because otherwise its
   * polls could never be recognised as a hang.
   */
  public void yieldToOtherNodes() {
    context.yieldToOtherNodes(waits.isPolling() ? context.nowPs() : endpoint.clockPs());
    pause();
  }

  /** Fails the job even if the program catches the exception, since its wait cannot be undone. */
  @Override
  public MpiException cannotBlock(String where) {
    MpiException exception =
        new MpiException("the rank had to wait, in MPI or in compute, " + where);
    end(1, ended ? "" : ProgramFault.report(exception));
    return exception;
  }

  public void countLock(int change) {
    heldLocks = Math.max(0, heldLocks + change);
  }

  /** Fails the job, and does not return. */
  public void abort(int status, String cause) {
    end(status, cause);
    heldLocks = 0;
    pause();
  }

  /** {@code MPI_Finalize}. Returns false if it has been called before. */
  public boolean finalise() {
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

  public Tasks tasks() {
    if (tasks == null) {
      tasks = new Tasks(waits);
    }
    return tasks;
  }

  public LiveRequests liveRequests() {
    if (liveRequests == null) {
      liveRequests = new LiveRequests();
    }
    return liveRequests;
  }

  public AttachedBuffer attachedBuffer() {
    if (attachedBuffer == null) {
      attachedBuffer = new AttachedBuffer(this);
    }
    return attachedBuffer;
  }

  public RankConsole console() {
    if (console == null) {
      console = new RankConsole(this);
    }
    return console;
  }

  public RankClock clock() {
    if (clock == null) {
      clock = new RankClock(this);
    }
    return clock;
  }

  /** The rank in its own {@code MPI_COMM_WORLD}. */
  public int worldRank() {
    return rank() - appContext().world().world(0);
  }

  public AppContext appContext() {
    return requireNonNull(launch.applications().floorEntry(rank())).getValue();
  }

  /** This rank's time since its job began. */
  public long jobPs() {
    return endpoint.clockPs() - launch.config().resources().beginPs();
  }

  public String nodeId() {
    return launch.machine().packaging().nodeId(launch.geometry().physical(endpoint.node()));
  }

  public int rank() {
    return endpoint.rank();
  }

  public Endpoint endpoint() {
    return endpoint;
  }

  public Transport transport() {
    return transport;
  }

  public Waits waits() {
    return waits;
  }

  public LaunchContext launch() {
    return launch;
  }

  protected RankContext context() {
    return context;
  }

  public Map<String, String> environment() {
    return appContext().environment(worldRank(), endpoint.index());
  }
}
