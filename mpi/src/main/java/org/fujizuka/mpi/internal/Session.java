package org.fujizuka.mpi.internal;

import java.util.Arrays;
import org.fujizuka.config.Picos;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Mpi;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.Request;

/** A rank's {@link Mpi}: the calls that belong to no communicator. */
final class Session implements Mpi {
  /** More readings than this of one instant are a loop that waits for the clock to move. */
  private static final int FREE_READINGS = 1_000;

  private final MpiProcess process;
  private final World world;
  private long lastReadingPs;
  private int sameReadings;
  private double nodeFlopsPerSecond;

  Session(MpiProcess process, World world) {
    this.process = process;
    this.world = world;
  }

  @Override
  public Comm world() {
    return world;
  }

  @Override
  public double wtime() {
    Endpoint endpoint = process.endpoint();
    sameReadings = endpoint.clockPs() == lastReadingPs ? sameReadings + 1 : 0;
    if (sameReadings > FREE_READINGS) {
      process.compute(process.library().costs().pollPs() * (sameReadings / FREE_READINGS));
    }
    process.readClock();
    lastReadingPs = endpoint.clockPs();
    return Picos.toSeconds(lastReadingPs);
  }

  @Override
  public void compute(double seconds) {
    process.requireOwner("Mpi.compute");
    process.compute(Picos.ofSeconds(amount(seconds, "seconds")));
  }

  @Override
  public void compute(double flops, double bytes) {
    Library library = process.library();
    int node = process.endpoint().node();
    if (nodeFlopsPerSecond == 0) {
      nodeFlopsPerSecond = library.booking().flopsPerSecond(node);
    }
    double aloneSeconds =
        Math.max(
            amount(flops, "flops") / nodeFlopsPerSecond,
            amount(bytes, "bytes")
                / library.booking().machine().processor().memoryBytesPerSecond());
    compute(aloneSeconds * library.placement().ranksOn(node));
  }

  private static double amount(double value, String unit) {
    if (!(value >= 0)) {
      throw new MpiException("Mpi.compute was given " + value + " " + unit + ". Give 0 or more");
    }
    return value;
  }

  @Override
  public void awaitAll(Request... requests) {
    process.awaitAll("MPI_Waitall", operations("MPI_Waitall", requests));
  }

  @Override
  public int awaitAny(Request... requests) {
    Operation[] all = operations("MPI_Waitany", requests);
    Operation[] active =
        Arrays.stream(all).filter(operation -> !operation.reported).toArray(Operation[]::new);
    if (active.length == 0) {
      return -1;
    }
    process.awaitAny("MPI_Waitany", active);
    int index = 0;
    while (all[index].reported || !all[index].isDone()) {
      index++;
    }
    process.await("MPI_Waitany", all[index]);
    return index;
  }

  private Operation[] operations(String call, Request[] requests) {
    process.enter(call);
    Operation[] operations = new Operation[requests.length];
    for (int i = 0; i < requests.length; i++) {
      if (!(requests[i] instanceof Operation operation) || operation.process != process) {
        throw new MpiException(
            call
                + ": request "
                + i
                + " is null or another rank's (MPI_ERR_REQUEST). Pass what this rank's isend or"
                + " irecv returned");
      }
      operations[i] = operation;
    }
    return operations;
  }

  @Override
  public void abort(int status) {
    process.requireOwner("MPI_Abort");
    process.abort(
        (status & 0xff) == 0 ? 1 : status & 0xff, "called MPI_Abort with status " + status);
  }

  @Override
  public void close() {
    process.finalise();
  }
}
