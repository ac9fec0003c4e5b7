package org.fujizuka.runtime.result;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.fujizuka.jobs.placement.Placement;
import org.fujizuka.protocol.recording.Recorded;
import org.fujizuka.protocol.recording.Recording;
import org.jspecify.annotations.Nullable;

/** What a job's launches have recorded. Only the longest and the last are kept whole. */
public final class JobProfile {
  private static final int MOST_KEPT = 8;

  private final List<LaunchProfile> kept = new ArrayList<>();
  private final SortedMap<Integer, Recorded.SioLoad> sios = new TreeMap<>();
  private LaunchProfile.Times times = LaunchProfile.Times.NONE;
  private int launches;
  private boolean recorded;

  /** Adds the records of a launch. {@code placement} is null for a transfer launch. */
  public void add(
      List<Recorded> parts,
      @Nullable Placement placement,
      Recording recording,
      int launched,
      long endPs) {
    recorded |= recording.depth() != Recording.Depth.NONE;
    parts.stream()
        .flatMap(part -> part.sios().stream())
        .forEach(sio -> sios.merge(sio.node(), sio, Recorded.SioLoad::and));
    if (placement != null && parts.stream().anyMatch(part -> !part.ranks().isEmpty())) {
      kept.add(new LaunchProfile(++launches, placement, recording, launched, parts, endPs));
      times = times.plus(kept.getLast().mean(0, placement.ranks()), 1);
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
    return launches;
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
