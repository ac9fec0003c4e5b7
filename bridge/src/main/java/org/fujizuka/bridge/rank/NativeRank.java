package org.fujizuka.bridge.rank;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.fujizuka.bridge.abi.Abi;
import org.fujizuka.bridge.handles.Handles;
import org.fujizuka.bridge.handles.MpiErrors;
import org.fujizuka.bridge.process.ChildProcess;
import org.fujizuka.bridge.process.HostProcess;
import org.fujizuka.bridge.process.Mailbox;
import org.fujizuka.bridge.process.ProcessEnded;
import org.fujizuka.bridge.process.ProcessMemory;
import org.fujizuka.bridge.process.ProcessSpec;
import org.fujizuka.bridge.process.ProcessThreads;
import org.fujizuka.bridge.process.RawCall;
import org.fujizuka.bridge.process.SourceLines;
import org.fujizuka.bridge.process.StartFailure;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.StorageException;
import org.fujizuka.mpi.internal.library.RankServices;
import org.fujizuka.mpi.internal.process.NativeProcesses;
import org.fujizuka.mpi.internal.process.RankSignals;
import org.fujizuka.protocol.mpi.CallSite;
import org.fujizuka.protocol.run.ProgramForm;
import org.jspecify.annotations.Nullable;

/**
 * A rank whose program is a process of this host. It serves the process's calls on the rank's
 * fiber. A <em>turn</em> is one batch of calls and its answer, and an <em>upcall</em> is a call
 * from the rank back into the process.
 */
public final class NativeRank implements NativeProcesses.NativeProcess {
  private static final int EARLY_TURNS = 16;
  private static final int TURNS_PER_SAMPLE = 512;

  // The order in which the process passes its functions to attach().
  private static final int MALLOC = 0;
  private static final int FREE = 1;
  private static final int LOCATE = 2;
  private static final int DELIVER_SIGNAL = 3;
  private static final int TAKE_PROFILE = 4;
  private static final int LET_OTHERS_GO_ON = 5;
  private static final int WINDOW_MEMORY = 6;

  public final RankServices services;
  public final ProgramForm.Native form;
  public final ProcessMemory memory;
  public final Handles handles = new Handles();
  public final RankFiles files;
  public final RankClock clock;
  public final RankWatch watch;
  public final MemoryMeter memoryMeter;
  public final RankSleeps sleeps;
  public final RankErrors errors = new RankErrors(this);
  public final MpiState state = new MpiState();

  private final CallTable handlers;
  private final Mailbox mailbox;
  private final Inquiries inquiries;
  private final Path nodeLibrary;
  private final RankSignals signals;
  private final BooleanSupplier stalled = this::waitsForTime;

  /** Null until the process has a child, a thread or a timer. */
  private @Nullable RankTimers timers;

  private long[] functions = new long[0];
  private long callSite;
  private int upcallDepth;
  private long turns;
  private boolean bringsSample;
  private long scratch;
  private long scratchBytes;
  private @Nullable JobAbort pendingAbort;

  /** Starts the process. */
  public NativeRank(
      RankServices services,
      ProcessSpec spec,
      ProgramForm.Native form,
      SourceLines lines,
      Path nodeLibrary,
      CallTable handlers) {
    this.handlers = handlers;
    this.nodeLibrary = nodeLibrary;
    signals = services.listen(this::interrupt);
    this.services = services;
    this.form = form;
    clock = new RankClock(services, form.computeFactor());
    mailbox =
        new Mailbox(
            spec,
            new Mailbox.Options(
                services.isWatched(),
                form.computeFactor() > 0,
                services.isOnlyPartition(),
                services.processor().pages().threadStackBytes(),
                clock.startPs()),
            services::print);
    memory = new ProcessMemory(mailbox);
    watch = new RankWatch(this, mailbox);
    inquiries = new Inquiries(this, mailbox, new RankPlaces(spec.file(), lines));
    memoryMeter = new MemoryMeter(services, memory, clock, this::upcall);
    files = new RankFiles(this, form.directory());
    sleeps = new RankSleeps(this, mailbox, signals);
  }

  /** Serves the process until it ends. Throws {@link JobAbort}. */
  public ChildProcess.End run() {
    try {
      serve();
      throw new IllegalStateException("the process returned from an upcall that was not made");
    } catch (ProcessEnded ended) {
      List<RawCall> left = mailbox.take();
      close();
      left.forEach(this::execute);
      return ended.end();
    }
  }

  /** Answers calls until the process returns from an upcall, and returns that upcall's result. */
  private long serve() {
    while (true) {
      if (upcallDepth == 0) {
        services.yieldToOtherNodes();
      }
      List<RawCall> calls = receive();
      // Only workers without the file move a mapping's blocks. Counting those turns would make the
      // result depend on the hosts.
      if (upcallDepth == 0 && calls.getLast().function() != CallTable.BLOCK) {
        betweenTurns();
      }
      if (timers != null && upcallDepth == 0) {
        timers.beforeCalls(calls.getLast().function() == CallTable.PROGRESS);
      }
      long result = 0;
      for (RawCall raw : calls) {
        if (raw.function() == CallTable.RETURN) {
          return raw.words()[0];
        }
        result = execute(raw);
      }
      if (pendingAbort != null) {
        throw pendingAbort;
      }
      if (upcallDepth == 0) {
        var _ = signals.serve();
        // A thread or a signal handler could allocate between the turn's end and its sample.
        bringsSample = timers == null && isSampled(turns + 1) && memoryMeter.orderSample(mailbox);
      }
      if (timers != null) {
        timers.publishTime();
      }
      mailbox.answer(result, signals.jobPs());
    }
  }

  private List<RawCall> receive() {
    List<RawCall> calls = mailbox.receive(stalled);
    for (; calls.isEmpty(); calls = mailbox.receive(stalled)) {
      timers().passToNext();
    }
    return calls;
  }

  private boolean waitsForTime() {
    return timers != null && !clock.isFrozen() && !inquiries.isUnderWay() && timers.waitsForTime();
  }

  public RankTimers timers() {
    if (timers == null) {
      try {
        timers = new RankTimers(this, signals, mailbox, nodeLibrary);
      } catch (StartFailure shortage) {
        throw fatal(1, "could not start a child, a thread or a timer", "" + shortage.getMessage());
      }
    }
    return timers;
  }

  @Nullable RankTimers timersIfAny() {
    return timers;
  }

  private boolean interrupt(int jobSignal) {
    return sleeps.interrupt(jobSignal);
  }

  /** Delivers a signal while the process waits in a call. Returns whether a handler has run. */
  boolean deliver(int signal, long value) {
    if (timers != null) {
      timers.publishTime();
    }
    return upcall(functions[DELIVER_SIGNAL], signal, value) != 0;
  }

  /** Whether the job has received its termination signal. */
  public boolean wasSignalled() {
    return signals.wasSignalled();
  }

  /** Samples memory and output at fixed turns, so that the events are the same in every run. */
  private void betweenTurns() {
    if (isSampled(++turns)) {
      if (bringsSample) {
        memoryMeter.sampled(mailbox.sample());
      } else {
        measureMemory();
      }
      forwardOutput();
    } else if (mailbox.isSynchronous()) {
      forwardOutput();
    }
  }

  private static boolean isSampled(long turn) {
    return turn <= EARLY_TURNS || Long.bitCount(turn) == 1 || turn % TURNS_PER_SAMPLE == 0;
  }

  public void measureMemory() {
    if (!mailbox.isClosed()) {
      memoryMeter.sample();
    }
  }

  /** Passes what the process has printed on to the rank's output. */
  public void forwardOutput() {
    var _ = mailbox.child().drain(services::print);
  }

  boolean isSynchronous() {
    return !mailbox.isClosed() && mailbox.isSynchronous();
  }

  public void makeSynchronous() {
    mailbox.makeSynchronous();
  }

  private long execute(RawCall raw) {
    Call call = new Call(this, raw);
    callSite = raw.site() == 0 && upcallDepth > 0 ? callSite : raw.site();
    clock.chargeWork(raw);
    state.checks.checkThread(call);
    try {
      return handlers.of(raw.function()).applyAsLong(call);
    } catch (MpiException | StorageException failure) {
      return errors.raise(call, failure);
    }
  }

  /** Returns the exception that ends the job. It has the source line of the present call. */
  public JobAbort fatal(int status, String what, String why) {
    String place = place();
    pendingAbort =
        new JobAbort(status, what + (place.isEmpty() ? "" : " at " + place) + ": " + why);
    return pendingAbort;
  }

  /** Stores the addresses of the functions that the rank calls in the process. */
  public void attach(long[] addresses) {
    functions = addresses;
  }

  /** Calls a function of the process, which may call MPI in turn. */
  public long upcall(long function, long... arguments) {
    long outer = callSite;
    upcallDepth++;
    try {
      mailbox.upcall(function, arguments);
      return serve();
    } finally {
      upcallDepth--;
      callSite = outer;
    }
  }

  public long allocate(long bytes) {
    long address = upcall(functions[MALLOC], Math.max(1, bytes));
    if (address == 0) {
      throw MpiErrors.of("NO_MEM", "the host has no " + bytes + " bytes to give", "Ask for less");
    }
    return address;
  }

  public void release(long address) {
    upcall(functions[FREE], address);
  }

  public long serveWindowMemory(long... arguments) {
    return upcall(functions[WINDOW_MEMORY], arguments);
  }

  /** Returns scratch memory in the process, which is valid until the next call of this method. */
  public long scratch(long bytes) {
    if (bytes > scratchBytes) {
      release(scratch);
      scratch = 0;
      scratchBytes = 0;
      scratch = allocate(bytes);
      scratchBytes = bytes;
    }
    return scratch;
  }

  @Override
  public String place() {
    return inquiries.place(callSite, arguments -> upcall(functions[LOCATE], arguments));
  }

  @Override
  public CallSite site(String call) {
    return inquiries.site(call, callSite, arguments -> upcall(functions[LOCATE], arguments));
  }

  @Override
  public CallSite siteInProgram(String call) {
    return inquiries.siteInProgram(call, arguments -> upcall(functions[LOCATE], arguments));
  }

  @Override
  public void reportProfile() {
    if (functions.length > TAKE_PROFILE) {
      inquiries.reportProfile(functions[TAKE_PROFILE]);
    }
  }

  @Override
  public boolean hasBusyThreads() {
    return memory.shared.haveChanged() || new ProcessThreads(mailbox).areBusy();
  }

  @Override
  public boolean hasSecondCaller(AtomicLong patienceNanos) {
    if (timers != null) {
      inquiries.letOthersGoOn(functions[LET_OTHERS_GO_ON]);
    }
    boolean expected = state.threadLevel >= Abi.value("THREAD_SERIALIZED");
    return new ProcessThreads(mailbox)
        .haveSecondCaller(expected ? patienceNanos : new AtomicLong());
  }

  /**
   * The process's working directory. On a worker that lacks the job's, it is the one at its start.
   */
  public String workingDirectory() {
    return HostProcess.workingDirectory(mailbox.child().pid(), form.directory());
  }

  public boolean isInMpi() {
    return state.isInMpi();
  }

  /** Describes the last file call that ran into one of Fugaku's limits. */
  public Optional<String> lastLimit() {
    return files.lastLimit();
  }

  @Override
  public boolean survives(int signal) {
    return !mailbox.isClosed() && HostProcess.survives(mailbox.child().pid(), signal);
  }

  @Override
  public void kill() {
    mailbox.child().kill();
  }

  @Override
  public void close() {
    mailbox.close();
    if (timers != null) {
      timers.close();
      timers = null;
    }
  }
}
