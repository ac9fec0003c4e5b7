package org.fujizuka.cluster.remote;

import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import org.fujizuka.actors.LaunchPlan;
import org.fujizuka.cluster.internal.Executable;
import org.fujizuka.cluster.internal.Horizon;
import org.fujizuka.cluster.internal.JobRun;
import org.fujizuka.cluster.internal.Launch;
import org.fujizuka.cluster.internal.Monitor;
import org.fujizuka.cluster.internal.Share;
import org.fujizuka.cluster.internal.Stage;
import org.fujizuka.cluster.internal.WorkerLost;
import org.fujizuka.config.BadInput;
import org.fujizuka.config.Block;
import org.fujizuka.config.Machine;
import org.fujizuka.jobs.Booking;
import org.fujizuka.jobs.Placement;
import org.fujizuka.jobs.Shape;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.protocol.HostAnswer;
import org.fujizuka.protocol.HostMessage;
import org.fujizuka.protocol.LaunchResult;
import org.fujizuka.protocol.ProgramForm;
import org.fujizuka.protocol.RunMessage;
import org.jspecify.annotations.Nullable;

/** A worker's side of one run: the launches that its submitter sends, until either hangs up. */
final class Engagement {
  private static final Duration STUCK = Duration.ofSeconds(30);
  private static final int RESERVE_BYTES = 4 << 20;

  private final Party party;
  private final Line submitter;
  private final List<String> workers;
  private final int self;
  private final ShardedPartitions shards;
  private final Monitor monitor;
  private volatile @Nullable Launch launch;

  /** Given up when the heap runs out, to leave room for saying so. */
  @SuppressWarnings("UnusedVariable")
  private byte @Nullable [] reserve = new byte[RESERVE_BYTES];

  Engagement(
      Party party,
      HostMessage.Hire hire,
      String address,
      ShardedPartitions shards,
      Monitor monitor) {
    this.party = party;
    this.shards = shards;
    this.monitor = monitor;
    submitter = party.line(hire.from());
    workers = hire.workers();
    self = workers.indexOf(address);
  }

  /** Returns whether the run's threads and actors are gone. */
  boolean serve() {
    try {
      while (free()) {
        answer((RunMessage.Start) submitter.receive());
      }
      return false;
    } catch (WorkerLost over) {
      return free();
    }
  }

  private void answer(RunMessage.Start start) {
    try {
      submitter.send(carryOut(start));
    } catch (WorkerLost over) {
      throw over;
    } catch (OutOfMemoryError exhausted) {
      reserve = null;
      submitter.send(
          new RunMessage.Failed(
              "ran out of its "
                  + (Runtime.getRuntime().maxMemory() >> 20)
                  + " MiB of heap. Raise its FUJIZUKA_HEAP, or use more workers."));
    } catch (MpiException misuse) {
      submitter.send(new RunMessage.Failed("cannot go on: " + misuse.getMessage() + "."));
    } catch (Throwable fault) {
      if (party.ending().isEmpty()) {
        fault.printStackTrace(System.err);
      }
      submitter.send(
          new RunMessage.Failed("failed (" + fault + "). Its own output has the trace."));
    }
  }

  private LaunchResult carryOut(RunMessage.Start start)
      throws IOException, ReflectiveOperationException {
    Machine machine = Machine.parse(start.machine());
    Block block = new Block(machine.topology(), start.blockExtents());
    Executable executable = Executable.arrived(start.program(), new FetchingLoader(submitter));
    byte[] captured = capturedBy(executable);
    SentOutput output = new SentOutput(submitter);
    Horizon horizon =
        picos -> {
          output.flush();
          return ((RunMessage.Barred) submitter.ask(new RunMessage.Barred(picos))).picos();
        };
    LaunchPlan plan =
        Launch.plan(
            new Stage(
                new Booking(
                    machine,
                    block,
                    new Shape(start.shape()),
                    start.nodeOfPosition(),
                    start.elapsePs(),
                    start.megahertz(),
                    start.ecoState()),
                new Placement(block.nodes(), start.nodeOfRank()),
                start.startPs(),
                start.storage(),
                question -> (HostAnswer) submitter.ask(question)),
            new JobRun.Order(
                start.nodeOfRank().length,
                executable,
                machine.mca().with(start.mca(), _ -> {}),
                start.environment(),
                output,
                horizon),
            start.partitions(),
            UnaryOperator.identity());
    List<String> used = workers.subList(0, start.workers());
    launch =
        new Launch(
            plan,
            Share.of(start.partitions(), self, used.size(), start.threads()),
            new WorkerPeers(party, used, self, start.partitions(), monitor),
            horizon,
            monitor);
    LaunchResult result =
        launch.run(
            shards.homeFor(start.partitions(), used),
            executable.loader(),
            (seconds, messages) -> {
              output.flush();
              submitter.send(new RunMessage.Reached(seconds, messages));
            });
    output.flush();
    if (!Arrays.equals(captured, capturedBy(executable))) {
      submitter.send(
          new RunMessage.Warning(
              "ranks changed objects that the program captured, but each worker had its own copy."
                  + " Print what should come back, and read Result.output."));
    }
    return result;
  }

  private static byte[] capturedBy(Executable executable) {
    try {
      return executable.form().get() instanceof ProgramForm.Captured captured
          ? captured.bytes()
          : new byte[0];
    } catch (BadInput noLongerSerializable) {
      return new byte[0];
    }
  }

  /** The JVM is ending. If a rank ends it, a retry would only end the other workers too. */
  void leave(String address) {
    Launch current = launch;
    if (current != null && current.isExiting() && party.ending().isEmpty()) {
      submitter.send(
          new RunMessage.Failed(
              "was ended by a rank's System.exit. Return from the program, or call Mpi.abort."));
    } else {
      party.hangUp(address + " was stopped");
    }
    party.awaitDepartures();
  }

  Party party() {
    return party;
  }

  /** Stops the last launch's actors, unless a rank's code keeps a thread from ending. */
  private boolean free() {
    if (launch != null) {
      for (long end = System.nanoTime() + STUCK.toNanos();
          launch.isRunning();
          LockSupport.parkNanos(1_000_000)) {
        if (end - System.nanoTime() < 0) {
          return false;
        }
      }
      launch.stop();
      launch = null;
    }
    return true;
  }
}
