package org.fujizuka.replay.play;

import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.StorageException;
import org.fujizuka.mpi.internal.library.RankServices;
import org.fujizuka.protocol.mpi.CallSite;
import org.fujizuka.replay.Replayable;
import org.fujizuka.replay.capture.Places;
import org.fujizuka.replay.record.Action;
import org.fujizuka.replay.record.LaunchRecord;
import org.fujizuka.replay.record.RecordFormat;
import org.fujizuka.replay.record.Statement;

/** The program of ranks that replay a record. */
public final class ReplayProgram implements Replayable {
  /** Starts the cause of a rank's failure if the calls of the record do not fit together. */
  public static final String MISFIT = "could not replay its ";

  final LaunchRecord record;
  final Shortening shortening;

  /** The statement that each rank is at. Each element belongs to its rank's thread. */
  final int[] statements;

  private final boolean shortens;
  private final boolean singleTrains;
  private final long plannedCalls;
  private volatile long callsOfRankZero;

  /** If it {@code shortens}, long loops are extrapolated. */
  public ReplayProgram(LaunchRecord record, boolean shortens) {
    this.record = record;
    this.shortens = shortens;
    shortening = shortens ? Shortening.of(record) : Shortening.NONE;
    singleTrains = shortens && shortening.isStillLarge(record);
    statements = new int[record.ranks()];
    plannedCalls = shortening.callsOf(record.classOf(0).outline());
  }

  @Override
  public void run() {
    new ReplayedRank(this, RankServices.current()).begin();
  }

  @Override
  public void onFault(Throwable fault) {
    RankServices services = RankServices.current();
    String call = Places.of(siteOf(services.rank()).call(), place(services.rank()));
    if (fault instanceof MpiException || fault instanceof IndexOutOfBoundsException) {
      services.abort(1, MISFIT + call + ": " + fault.getMessage());
    } else if (fault instanceof StorageException) {
      services.abort(1, "failed in " + call + ": " + fault.getMessage());
    }
  }

  @Override
  public String sourceLine(CallSite site) {
    return record.places().apply(site);
  }

  @Override
  public String place(int rank) {
    CallSite site = siteOf(rank);
    return site.isKnown() ? sourceLine(site) : "";
  }

  /** A file call is recorded where it leaves the C library, which is not the program's line. */
  @Override
  public CallSite site(int rank, String call) {
    Statement statement = record.classOf(rank).outline().statements().get(statements[rank]);
    return statement.action() == Action.SYSTEM_CALL
        ? CallSite.unknown(call)
        : new CallSite(call, statement.site().file(), statement.site().position());
  }

  CallSite siteOf(int rank) {
    return record.classOf(rank).outline().statements().get(statements[rank]).site();
  }

  @Override
  public double plannedMessages(int ranks) {
    // A message takes a call at each end.
    return shortening.calls(record) / 2.0;
  }

  public boolean shortens() {
    return shortens;
  }

  public LaunchRecord record() {
    return record;
  }

  @Override
  public int ranks() {
    return record.ranks();
  }

  @Override
  public byte[] bytes() {
    return RecordFormat.write(record, shortens);
  }

  /** Whether the launch is so large that its messages are not cut into trains. */
  public boolean hasSingleTrains() {
    return singleTrains;
  }

  /** Says how the simulation is made shorter, unless it is whole. */
  public Optional<String> shortcuts() {
    String text =
        Stream.concat(
                shortening.describe().stream(),
                Stream.of(
                        "long messages were not cut into trains, so there was no back-pressure, and"
                            + " congested traffic is too fast")
                    .filter(_ -> singleTrains))
            .collect(Collectors.joining("; "));
    return text.isEmpty() ? Optional.empty() : Optional.of(text);
  }

  void noteCallsOfRankZero(long calls) {
    callsOfRankZero = calls;
  }

  /** How far the simulation has come, or NaN if rank 0 runs elsewhere or has hardly begun. */
  public double fractionDone() {
    return callsOfRankZero < 2 ? Double.NaN : callsOfRankZero / (double) plannedCalls;
  }
}
