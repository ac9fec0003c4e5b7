package org.fujizuka.runtime.result;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.fujizuka.protocol.recording.FileUse;
import org.fujizuka.protocol.recording.Recorded;
import org.fujizuka.protocol.recording.TimeBins;

/** The paths that a launch's ranks have used. */
public final class LaunchFiles {
  private final List<FileUse> files;
  private final Timelines timelines;

  LaunchFiles(List<Recorded> parts, long lengthPs) {
    Map<String, FileUse> sums = new TreeMap<>();
    parts.forEach(
        part -> part.files().forEach(file -> sums.merge(file.path(), file, FileUse::and)));
    files = sums.values().stream().sorted(Comparator.comparing(FileUse::picos).reversed()).toList();
    timelines =
        new Timelines(files.size(), parts.stream().map(Recorded::fileBins).toList(), lengthPs);
    Map<String, long[]> nanos = new HashMap<>();
    for (Recorded part : parts) {
      TimeBins bins = timelines.widened(part.fileBins());
      for (int row = 0; row < part.files().size(); row++) {
        long[] sum =
            nanos.computeIfAbsent(part.files().get(row).path(), _ -> new long[timelines.bins()]);
        for (int bin = 0; bin < sum.length; bin++) {
          sum[bin] += bins.nanos(row, bin);
        }
      }
    }
    for (int row = 0; row < files.size(); row++) {
      long[] sum = requireNonNull(nanos.get(files.get(row).path()));
      // Many ranks may be in calls on one file at once, and its busiest stretch then counts as
      // full.
      double ranks =
          Math.max(1, Arrays.stream(sum).max().orElseThrow() / 1e9 / timelines.binSeconds());
      timelines.set(row, bin -> sum[bin] / ranks);
    }
  }

  /** The one with the most time first. */
  public List<FileUse> all() {
    return files;
  }

  /** A row for each of {@link #all}. */
  public Timelines timelines() {
    return timelines;
  }
}
