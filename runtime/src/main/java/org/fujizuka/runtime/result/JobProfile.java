package org.fujizuka.runtime.result;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.ToDoubleFunction;
import org.fujizuka.config.units.Picos;
import org.fujizuka.protocol.mpi.CallSite;
import org.fujizuka.protocol.recording.Recorded;
import org.fujizuka.protocol.recording.Recording;
import org.fujizuka.runtime.launch.LaunchRequest;
import org.jspecify.annotations.Nullable;

/** What a job's launches have recorded. Only the longest and the last are kept whole. */
public final class JobProfile {
  private static final int MOST_KEPT = 8;

  /** What is known of every launch, kept or not. Its times are on the machine's clock. */
  public record Entry(
      int number,
      LaunchRequest.Source source,
      int ranks,
      long fromPs,
      long toPs,
      LaunchPath.Gains gains) {}

  private final List<LaunchProfile> kept = new ArrayList<>();
  private final List<Entry> all = new ArrayList<>();
  private final SortedMap<Integer, Recorded.SioLoad> sios = new TreeMap<>();
  private final Relaunches relaunches = new Relaunches();
  private LaunchProfile.Times times = LaunchProfile.Times.NONE;
  private boolean recorded;

  /** Adds the records of a launch. {@code facts} is null for a transfer launch. */
  public void add(
      List<Recorded> parts,
      LaunchProfile.@Nullable Facts facts,
      Recording recording,
      BiFunction<Integer, CallSite, String> sourceLines) {
    recorded |= recording.depth() != Recording.Depth.NONE;
    parts.stream()
        .flatMap(part -> part.sios().stream())
        .forEach(sio -> sios.merge(sio.node(), sio, Recorded.SioLoad::and));
    if (facts != null && parts.stream().anyMatch(part -> !part.ranks().isEmpty())) {
      LaunchProfile launch =
          new LaunchProfile(all.size() + 1, facts, recording, parts, sourceLines);
      int ranks = launch.placement().ranks();
      kept.add(launch);
      all.add(
          new Entry(
              launch.number(),
              launch.source(),
              ranks,
              launch.fromPs(),
              launch.fromPs() + launch.lengthPs(),
              launch.path().gains()));
      times = times.plus(launch.mean(), 1);
      if (kept.size() > MOST_KEPT) {
        // The last stays, since it may be the one that failed.
        kept.remove(
            Collections.min(
                kept.subList(0, MOST_KEPT).reversed(),
                Comparator.comparingLong(LaunchProfile::lengthPs)));
      }
    }
  }

  /** Whether any launch of the job has run with recording switched on. */
  public boolean isRecorded() {
    return recorded;
  }

  public List<LaunchProfile> kept() {
    return Collections.unmodifiableList(kept);
  }

  /** The number of recorded launches, including those that are not kept. */
  public int launches() {
    return all.size();
  }

  /** Every launch, in the order of their ends. */
  public List<Entry> entries() {
    return Collections.unmodifiableList(all);
  }

  /** The seconds by which the job ends sooner if each launch saves so much. */
  public double gain(ToDoubleFunction<LaunchPath.Gains> ofLaunch) {
    Coverage before = new Coverage();
    Coverage after = new Coverage();
    for (Entry each : all) {
      before.add(each.fromPs(), each.toPs());
      after.add(
          each.fromPs(),
          Math.max(
              each.fromPs(), each.toPs() - Picos.ofSeconds(ofLaunch.applyAsDouble(each.gains()))));
    }
    return Picos.toSeconds(before.picos() - after.picos());
  }

  public Relaunches relaunches() {
    return relaunches;
  }

  /** The times of the mean rank, summed over all launches. */
  public LaunchProfile.Times times() {
    return times;
  }

  /** The SIOs that have served the job, in the order of their nodes. */
  public List<Recorded.SioLoad> sios() {
    return List.copyOf(sios.values());
  }
}
