package org.fujizuka.replay.capture;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.fujizuka.bridge.NativeProgram;
import org.fujizuka.bridge.rank.Call;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.StorageException;
import org.fujizuka.mpi.internal.library.RankServices;
import org.fujizuka.protocol.mpi.CallSite;
import org.fujizuka.replay.record.Circumstances;
import org.fujizuka.replay.record.LaunchRecord;
import org.fujizuka.replay.record.Outline;
import org.fujizuka.replay.record.RankRecord;
import org.fujizuka.replay.record.Reduction;

/**
 * Records a launch whose ranks all really run in this JVM. A call that no record can hold ends the
 * recording, and the launch goes on as it would have.
 */
public final class LaunchRecorder implements Recorder.Listener {
  /**
   * A step takes some 40 bytes until its rank has ended, and they may have a quarter of the heap.
   */
  private static final long MOST_STEPS = Runtime.getRuntime().maxMemory() / 160;

  private final Map<Integer, RankRecord> records = new ConcurrentHashMap<>();
  private final Map<Outline, Outline> outlines = new ConcurrentHashMap<>();
  private final AtomicLong steps = new AtomicLong();
  private volatile String obstacle = "";
  private volatile List<Reduction> reductions = List.of();
  private volatile boolean asksForPlaces;

  /** Runs a rank's process and records it. */
  public void run(NativeProgram program) {
    RankServices services = RankServices.current();
    Recorder recorder = new Recorder(services, this);
    services.observe(recorder);
    program.run(services, (call, usual) -> handle(recorder, program, call, usual), Map.of());
  }

  private long handle(
      Recorder recorder, NativeProgram program, Call call, ToLongFunction<Call> usual) {
    if (!obstacle.isEmpty()) {
      return usual.applyAsLong(call);
    }
    LongArrayList result = new LongArrayList(1);
    int keptBefore = recorder.steps();
    try {
      return recorder.handle(
          call,
          same -> {
            long answer = usual.applyAsLong(same);
            result.add(answer);
            return answer;
          });

    } catch (NotRecordable unfit) {
      obstacle =
          "a record cannot hold "
              + Places.of(String.valueOf(unfit.getMessage()), program.sourceLine(unfit.site));
      return result.isEmpty() ? usual.applyAsLong(call) : result.getLong(0);
    } catch (MpiException | StorageException failed) {
      obstacle = "its " + Functions.titleOf(call) + " failed";
      throw failed;
    } finally {
      // Failed polls are not kept one by one, so the calls themselves would be too many.
      if (steps.addAndGet(recorder.steps() - keptBefore) > MOST_STEPS) {
        obstacle = "its ranks make more calls than the heap can hold";
      }
    }
  }

  @Override
  public void onEnd(Recorder recorder, int status, String cause) {
    if (status != 0 || !obstacle.isEmpty()) {
      return;
    }
    RankRecord own = recorder.finish();
    Outline shared = outlines.computeIfAbsent(own.outline(), outline -> outline);
    records.put(
        own.rank(), new RankRecord(own.rank(), shared, own.numbers(), own.work(), own.windowsPs()));
    steps.addAndGet(-recorder.steps());
    if (own.rank() == 0) {
      reductions = recorder.reductions();
    }
    if (recorder.hasAskedForPlaces()) {
      asksForPlaces = true;
    }
  }

  /** Why there is no record of so many ranks, if there is none. */
  public Optional<String> obstacle(int ranks) {
    return !obstacle.isEmpty()
        ? Optional.of(obstacle)
        : Optional.of("not all ranks have completed in this JVM")
            .filter(_ -> records.size() < ranks);
  }

  /**
   * {@code circumstances} has the placement's hash, which is dropped if the program has not asked
   * for its places.
   */
  public LaunchRecord record(Circumstances circumstances, Function<CallSite, String> places) {
    return LaunchRecord.ofAll(
        List.copyOf(new TreeMap<>(records).values()),
        reductions,
        circumstances.after(records.size(), asksForPlaces),
        places);
  }
}
