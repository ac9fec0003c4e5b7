package org.fujizuka.tools.report.internal;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.fujizuka.protocol.recording.FileUse;
import org.fujizuka.runtime.result.LaunchProfile;

/** The files whose paths differ only in their numbers, and the one that has taken longest. */
record FileGroup(String pattern, int files, FileUse slowest, FileUse sum) {
  /** The one with the most time first. */
  static List<FileGroup> of(LaunchProfile launch) {
    Map<String, FileGroup> groups = new LinkedHashMap<>();
    for (FileUse file : launch.files().all()) {
      String pattern = FileUse.patternOf(file.path());
      groups.merge(
          pattern,
          new FileGroup(pattern, 1, file, file),
          (first, _) ->
              new FileGroup(pattern, first.files + 1, first.slowest, first.sum.and(file)));
    }
    return groups.values().stream()
        .sorted(Comparator.comparing((FileGroup group) -> group.sum.picos()).reversed())
        .toList();
  }

  String name() {
    return files == 1 ? slowest.path() : pattern;
  }
}
