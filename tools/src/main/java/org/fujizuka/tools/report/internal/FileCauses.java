package org.fujizuka.tools.report.internal;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fujizuka.config.units.Sizes;
import org.fujizuka.protocol.recording.FileUse;
import org.fujizuka.protocol.recording.Leg;
import org.fujizuka.runtime.result.CallLine;
import org.fujizuka.runtime.result.LaunchPath;
import org.fujizuka.runtime.result.LaunchProfile;

/** Finds the files whose calls lie on a launch's critical path. */
final class FileCauses {
  /** Below this size, a call takes longer than its bytes do. */
  private static final long SMALL_BYTES = 64 << 10;

  /** Fewer calls are slow for another reason than their number. */
  private static final int MANY_CALLS = 16;

  private FileCauses() {}

  static Stream<Cause> of(LaunchProfile launch, RecordedJob job) {
    Map<String, List<LaunchPath.Part>> byPattern =
        launch.path().parts().stream()
            .filter(part -> part.kind() == Leg.Kind.IO)
            .collect(
                Collectors.groupingBy(
                    LaunchPath.Part::file, LinkedHashMap::new, Collectors.toList()));
    Map<String, FileGroup> groups =
        FileGroup.of(launch).stream().collect(Collectors.toMap(FileGroup::pattern, group -> group));
    return byPattern.values().stream()
        .map(
            parts ->
                of(parts, Optional.ofNullable(groups.get(parts.getFirst().file())), launch, job));
  }

  private static Cause of(
      List<LaunchPath.Part> parts,
      Optional<FileGroup> files,
      LaunchProfile launch,
      RecordedJob job) {
    double seconds = parts.stream().mapToDouble(LaunchPath.Part::seconds).sum();
    CallLine call = parts.getFirst().call();
    String text =
        "Calls on "
            + files.map(FileGroup::name).orElse("files")
            + " take "
            + Causes.share(seconds, launch)
            + ". The most is in "
            + call
            + ".";
    if (files.isEmpty()) {
      return Cause.at(Cause.Kind.FILES, "File calls", call.line(), text, seconds);
    }
    FileUse use = files.get().sum();
    long bytes = use.readBytes() + use.writtenBytes();
    String verb = use.writtenBytes() >= use.readBytes() ? "write" : "read";
    String sizes =
        use.transfers() == 0
            ? " The " + Numbers.count(use.calls(), "call") + " move no data."
            : " The ranks move "
                + Sizes.text(bytes)
                + " in "
                + Numbers.count(use.transfers(), "call")
                + " of "
                + Sizes.text(bytes / use.transfers())
                + " on average.";
    if (use.transfers() >= (long) MANY_CALLS * files.get().files()
        && bytes / use.transfers() < SMALL_BYTES) {
      return Cause.at(
          Cause.Kind.SMALL_FILE_CALLS,
          "Many small " + verb + "s",
          lineOf(verb, parts),
          text + sizes,
          seconds);
    }
    return Cause.at(
        Cause.Kind.FILES,
        "File I/O",
        call.line(),
        text + sizes + LaunchSections.busiestSio(job).map(sio -> " " + sio).orElse(""),
        seconds);
  }

  /**
   * The line of the slowest call that moves data, since opening the file may take longer than each.
   */
  private static String lineOf(String verb, List<LaunchPath.Part> parts) {
    return parts.stream()
        .filter(part -> part.call().name().contains(verb))
        .findFirst()
        .orElse(parts.getFirst())
        .call()
        .line();
  }
}
