package org.fujizuka.tools.report.internal;

import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fujizuka.config.units.Picos;
import org.fujizuka.protocol.result.Fault;
import org.fujizuka.runtime.launch.LaunchRequest;
import org.fujizuka.runtime.result.JobProfile;
import org.fujizuka.runtime.result.LaunchPath;

/**
 * Lists the report's sections of text and tables.
 *
 * <p>To add one, write a method here that makes a {@link Section} from a {@link RecordedJob}, and
 * put it into one of the lists. A long one gets a class of its own, as {@link Adviser} has. Its
 * test goes into {@code SectionsTest}.
 */
final class Sections {
  /** These stand between a job's verdict and its charts. */
  static final List<Function<RecordedJob, Section>> FIRST =
      List.of(Sections::faults, Adviser::section, Sections::gains, Sections::launches);

  /** These follow the charts. */
  static final List<Function<RecordedJob, Section>> LAST =
      List.of(
          UsageSections::functions,
          UsageSections::loops,
          UsageSections::regions,
          UsageSections::energy);

  private static final int MOST_LAUNCHES = 100;
  private static final int MOST_CHARACTERS = 200;

  private Sections() {}

  private static Section faults(RecordedJob job) {
    List<List<String>> rows =
        job.totals().faults().stream()
            .map(
                fault ->
                    List.of(
                        fault.kind().word(),
                        fault.sides().stream()
                            .map(Fault.Side::toString)
                            .collect(Collectors.joining(", ")),
                        Numbers.count(fault.count()),
                        Numbers.count(fault.rankCount()),
                        fault.text()))
            .toList();
    Section section = new Section("Faults in the program");
    return rows.isEmpty()
        ? section
        : section.table(List.of("kind", "calls", "times", "ranks", "what is wrong"), rows);
  }

  private static Section gains(RecordedJob job) {
    Section section = new Section("What it could gain");
    if (!job.hasRunFreely() || job.launches().isEmpty()) {
      return section;
    }
    double programs = Picos.toSeconds(job.totals().programsPs());
    BiFunction<String, Double, List<String>> row =
        (name, saved) ->
            List.of(
                name,
                Numbers.seconds(job.seconds() - saved),
                Numbers.seconds(Math.max(0, programs - saved)),
                Numbers.percent(Math.min(1, saved / programs)));
    JobProfile profile = job.totals().profile();
    return section
        .table(
            List.of("with", "the job", "in programs", "saved in programs"),
            List.of(
                row.apply("nothing changed", 0.0),
                row.apply("an ideal network", profile.gain(LaunchPath.Gains::idealNetwork)),
                row.apply("perfect balance", profile.gain(LaunchPath.Gains::perfectBalance)),
                row.apply("free I/O", profile.gain(LaunchPath.Gains::freeIo))))
        .note(
            "Each is a limit, estimated from this run. On an ideal network MPI takes no time, but"
                + " ranks still wait for each other's work.");
  }

  private static Section launches(RecordedJob job) {
    List<JobProfile.Entry> all = job.totals().profile().entries();
    long beginPs = job.report().times().waitedPs();
    List<List<String>> rows =
        all.stream()
            .sorted(Comparator.comparingLong(each -> each.fromPs() - each.toPs()))
            .limit(MOST_LAUNCHES)
            .sorted(
                Comparator.comparingLong(JobProfile.Entry::fromPs)
                    .thenComparingInt(each -> each.source().line()))
            .map(
                each ->
                    List.of(
                        each.source().line() > 0 ? "" + each.source().line() : "",
                        commandOf(each.source()),
                        Numbers.count(each.ranks()),
                        Numbers.seconds(Picos.toSeconds(each.fromPs() - beginPs)),
                        Numbers.seconds(Picos.toSeconds(each.toPs() - each.fromPs()))))
            .toList();
    Section section = new Section("Launches");
    return all.size() < 2
        ? section
        : section
            .table(List.of("line", "command", "ranks", "starts after", "takes"), rows)
            .note(
                "Together they take "
                    + Numbers.seconds(Picos.toSeconds(job.totals().programsPs()))
                    + " of wall time, without their start-up."
                    + (all.size() > rows.size()
                        ? " "
                            + Numbers.count(all.size() - rows.size())
                            + " shorter ones are left out."
                        : ""));
  }

  private static String commandOf(LaunchRequest.Source source) {
    String command = source.command();
    return command.length() > MOST_CHARACTERS
        ? command.substring(0, MOST_CHARACTERS) + " …"
        : command;
  }

  /** A launch's command, after its line in the script. */
  static String nameOf(LaunchRequest.Source source) {
    return (source.line() > 0 ? "line " + source.line() + ": " : "") + commandOf(source);
  }

  /** Those of some sections that have something to say about a job. */
  static List<Section> of(RecordedJob job, List<Function<RecordedJob, Section>> sections) {
    return filled(sections.stream().map(section -> section.apply(job)));
  }

  static List<Section> filled(Stream<Section> sections) {
    return sections.filter(section -> !section.blocks().isEmpty()).toList();
  }
}
