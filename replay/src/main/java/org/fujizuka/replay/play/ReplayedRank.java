package org.fujizuka.replay.play;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.function.Consumer;
import org.fujizuka.actors.statistics.RankLog;
import org.fujizuka.mpi.internal.library.RankServices;
import org.fujizuka.mpi.internal.process.MpiProcess;
import org.fujizuka.mpi.internal.process.Task;
import org.fujizuka.replay.record.Arguments;
import org.fujizuka.replay.record.Cut;
import org.fujizuka.replay.record.Node;
import org.fujizuka.replay.record.RankClass;
import org.fujizuka.replay.record.Work;
import org.jspecify.annotations.Nullable;

/** One rank's way through its record. */
final class ReplayedRank {
  final RankServices services;
  final MpiProcess process = requireNonNull(MpiProcess.current());
  final RankClass own;
  final Work work;

  private final ReplayProgram program;
  private final int rank;
  private final MessageReplay messages = new MessageReplay(this);
  private @Nullable FileReplay files;

  /** The calls of MPI that lie behind it, simulated or not. */
  private long calls;

  private long simulatedCalls;
  private int memoryChanges;

  /** The time that it has spent by itself, in pauses and in system calls. */
  private long ownPs;

  ReplayedRank(ReplayProgram program, RankServices services) {
    this.program = program;
    this.services = services;
    rank = services.rank();
    own = program.record.classOf(rank);
    work = program.record.workOf(rank);
    toLog(log -> log.computedIn(work.profile()));
  }

  /** Does nothing unless the launch is recorded. */
  void toLog(Consumer<RankLog> entry) {
    Optional.ofNullable(process.endpoint().log()).ifPresent(entry);
  }

  void begin() {
    process.tasks().begin(new Passes(this, own.outline().calls(), 0, 1));
  }

  Optional<Cut> cutOf(Node.Loop loop) {
    return program.shortening.cutOf(loop);
  }

  void beginPasses(Node.Loop loop, long from, long to) {
    process.tasks().begin(new Passes(this, loop.body(), from, to));
  }

  /** Begins what comes before the call of a statement's run. */
  void beginPause(int next, long run) {
    catchUp();
    Task pause = pauseBefore(next, run);
    if (pause != null) {
      process.tasks().begin(pause);
    }
  }

  /** Makes the call of a statement's run, whose wait may be a task. */
  void beginCall(int next, long run) {
    Arguments numbers = own.arguments(next, rank, run);
    if (numbers.action().isMpiIo()) {
      files().mpiIo(numbers, messages);
    } else {
      messages.perform(numbers);
    }
    calls++;
    if (rank == 0) {
      program.noteCallsOfRankZero(++simulatedCalls);
    }
  }

  private FileReplay files() {
    if (files == null) {
      files = new FileReplay(this);
    }
    return files;
  }

  /** Makes the changes of memory and the system calls that come before the next call of MPI. */
  private void catchUp() {
    Work.Memory memory = work.memory();
    if (memoryChanges < memory.changes() && memory.before().at(memoryChanges) <= calls) {
      // After passes that were left out, only the latest change matters.
      for (int step = Integer.highestOneBit(memory.changes()); step > 0; step >>= 1) {
        memoryChanges +=
            memoryChanges + step < memory.changes()
                    && memory.before().at((long) memoryChanges + step) <= calls
                ? step
                : 0;
      }
      services.holdMemory(memory.peakBytes().at(memoryChanges));
      services.holdMemory(memory.heldBytes().at(memoryChanges++));
    }
    while (callsToNextSystemCall() <= 0) {
      files().systemCall();
    }
  }

  long callsToNextSystemCall() {
    return own.outline().systemCalls().isEmpty() ? Long.MAX_VALUE : files().dueAfterCalls() - calls;
  }

  /** Counts calls that are left out, and makes the system calls among them. */
  void leaveOut(long count) {
    calls += count;
    catchUp();
  }

  /** Blocks for the time before a statement's run. */
  void pause(int next, long run) {
    Optional.ofNullable(pauseBefore(next, run)).ifPresent(process.tasks()::await);
  }

  private @Nullable Task pauseBefore(int next, long run) {
    program.statements[rank] = next;
    long computePs = work.computePs().get(next).at(run);
    long idlePs = work.idlePs().get(next).at(run);
    long briefPs = work.briefPs().get(next).at(run);
    return computePs + idlePs + briefPs == 0 ? null : pauseOf(computePs, idlePs, briefPs);
  }

  /** Blocks for the time between two polls. */
  void pass(long computePs, long briefPs) {
    process.tasks().await(pauseOf(computePs, 0, briefPs));
  }

  Task pauseOf(long computePs, long idlePs, long briefPs) {
    ownPs += computePs + idlePs + briefPs;
    return new Pause(process, computePs, idlePs, briefPs);
  }

  void countAsOwn(long picos) {
    ownPs += picos;
  }

  /** The time that it has spent in MPI, up to a constant. */
  long waitedPs() {
    return process.endpoint().clockPs() - ownPs;
  }
}
