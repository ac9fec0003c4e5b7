package org.fujizuka.cli.options;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fujizuka.cli.terminal.Terminal;
import org.fujizuka.cluster.Result;
import org.fujizuka.protocol.recording.Recording;
import org.fujizuka.runtime.output.OutputFile;
import org.fujizuka.tools.report.Report;
import org.fujizuka.tools.report.Trace;
import org.fujizuka.tools.report.otf2.Archives;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code run} that give a recorded job to other tools. */
public final class ExportOptions {
  @Option(
      names = "--summary",
      paramLabel = "FILE.md",
      description = "Write the report's text and tables in Markdown.")
  @Nullable Path summary;

  @Option(
      names = "--otf2",
      paramLabel = "DIR",
      description =
          "Write the calls and messages of the first 256 ranks, or of --trace-ranks, for Vampir and"
              + " Scalasca.")
  @Nullable Path otf2;

  /** Returns the files that are wanted. Throws {@link BadUsage} if the directory would be lost. */
  public Stream<OutputFile> files() {
    Optional.ofNullable(otf2).ifPresent(Archives::check);
    return OutputFile.Kind.SUMMARY.at(summary);
  }

  public boolean wantsSummary() {
    return summary != null;
  }

  /** The ranks to trace unless the user names some, if any of these files is wanted. */
  public Optional<int[]> tracedRanks() {
    return otf2 != null
        ? Optional.of(IntStream.range(0, Recording.MOST_TRACED).toArray())
        : Optional.ofNullable(summary).map(_ -> new int[0]);
  }

  public void write(List<Result> results, Optional<Report> report) {
    if (summary != null) {
      report.orElseThrow().writeSummary(summary);
      Terminal.say("Summary: " + summary);
    }
    if (otf2 != null) {
      List<Path> anchors = Trace.writeOtf2(otf2, results);
      anchors.forEach(anchor -> Terminal.say("OTF2: " + anchor));
      Trace.otf2Gaps(results).forEach(Terminal::complain);
      if (anchors.isEmpty()) {
        Terminal.complain("no traced rank has run, so " + otf2 + " is empty.");
      }
    }
  }
}
