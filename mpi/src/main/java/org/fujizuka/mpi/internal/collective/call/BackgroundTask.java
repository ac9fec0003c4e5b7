package org.fujizuka.mpi.internal.collective.call;

import org.fujizuka.kernel.Fiber;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.internal.diagnosis.ProgramFault;
import org.fujizuka.mpi.internal.process.MpiProcess;
import org.fujizuka.mpi.internal.transport.Operation;
import org.fujizuka.protocol.mpi.Context;
import org.fujizuka.protocol.result.Stuck;
import org.jspecify.annotations.Nullable;

/** Work of the library that goes on beside the program, on a fiber of its own. */
final class BackgroundTask implements Runnable {
  private final MpiProcess process;
  private final Fiber fiber;
  private final Operation end;
  private @Nullable Throwable fault;

  BackgroundTask(MpiProcess process, Context context, Runnable body) {
    this.process = process;
    end = Operation.waitingFor(Stuck.Need.COLLECTIVE, context, Comm.ANY_SOURCE);
    fiber =
        new Fiber(
            process,
            () -> {
              try {
                body.run();
              } catch (OutOfMemoryError emulators) {
                throw emulators;
              } catch (RuntimeException | Error thrown) {
                fault = thrown;
              }
              end.finish(process.endpoint().clockPs());
            });
  }

  /** Goes on as far as it can. */
  @Override
  public void run() {
    fiber.run();
  }

  void await(Operation operation) {
    if (!operation.isDone()) {
      end.setStep(operation);
      operation.setWaiter(() -> process.waits().progressEngine().later(this));
      Fiber.pause();
    }
  }

  Operation end() {
    return end;
  }

  /** Throws in the program what the work has thrown. */
  void rethrow() {
    ProgramFault.rethrow(fault);
  }
}
