package org.fujizuka.mpi.internal.collective.call;

import java.util.List;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.internal.collective.Pipeline;
import org.fujizuka.mpi.internal.diagnosis.ProgramFault;
import org.fujizuka.mpi.internal.process.MpiProcess;
import org.fujizuka.mpi.internal.transport.Operation;
import org.fujizuka.protocol.mpi.Context;
import org.fujizuka.protocol.result.Stuck;
import org.jspecify.annotations.Nullable;

/**
 * Runs an algorithm's pipelines side by side. Each advances when the transfer that it waits for
 * finishes, so none needs a fiber.
 */
final class Interleaver {
  private final MpiProcess process;
  private final Operation end;
  private int running;
  private @Nullable Throwable fault;

  Interleaver(MpiProcess process, Context context, List<? extends Pipeline> pipelines) {
    this.process = process;
    end = Operation.waitingFor(Stuck.Need.COLLECTIVE, context, Comm.ANY_SOURCE);
    running = pipelines.size();
    pipelines.forEach(this::advance);
  }

  private void advance(Pipeline pipeline) {
    try {
      while (pipeline.advance() instanceof Operation next) {
        if (!next.isDone()) {
          next.setWaiter(() -> process.waits().progressEngine().later(() -> advance(pipeline)));
          return;
        }
      }
      running--;
    } catch (OutOfMemoryError hostError) {
      throw hostError;
    } catch (RuntimeException | Error thrown) {
      // A user operation has thrown. The program's fiber may be suspended, so it rethrows later.
      fault = thrown;
      running = 0;
    }
    if (running == 0) {
      end.finish(process.endpoint().clockPs());
    }
  }

  Operation end() {
    return end;
  }

  void rethrow() {
    ProgramFault.rethrow(fault);
  }
}
