package org.fujizuka.tools.report.internal;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.fujizuka.config.units.Picos;
import org.fujizuka.config.units.Sizes;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.input.Findings;
import org.fujizuka.protocol.recording.Recorded;
import org.fujizuka.protocol.result.ActorKind;
import org.fujizuka.runtime.result.JobProfile;
import org.fujizuka.runtime.result.JobReport;
import org.fujizuka.runtime.result.LaunchProfile;
import org.fujizuka.runtime.result.TimeShares;
import org.fujizuka.runtime.result.Totals;

/**
 * The data that the page's script draws for one job.
 *
 * @param facts the figures under the title, each as a name and a value
 * @param times the seconds of each of {@link #PARTS}, which add up to the job's
 * @param timing how the computation has got its time
 * @param lastSections those that follow the charts
 */
record JobView(
    String title,
    String status,
    List<List<String>> facts,
    List<Cause> causes,
    List<Note> findings,
    List<Section> sections,
    List<Section> lastSections,
    double[] times,
    String timing,
    Memory memory,
    Sios sios,
    List<LaunchView> launches,
    int launchesLeftOut) {
  private static final String LEFT_OUT =
      " Most passes of a loop were extrapolated. Their MPI time counts as waiting, the timelines"
          + " show them as long blocks, and the traffic lacks them.";

  static final List<String> PARTS =
      List.of("computation", "waiting", "I/O", "MPI library", "idle", "start-up");

  private static final int MOST_FINDINGS = 40;
  private static final int MOST_CHARACTERS = 3_000;
  private static final int MOST_BARS = 256;

  /** A finding. Its line is the script's, or 0. */
  record Note(String severity, int line, String message) {}

  /** The fullest of each {@code group} nodes. */
  record Memory(long limitBytes, int group, List<String> nodes, long[] bytes) {}

  /**
   * The busiest of each {@code group} SIOs. {@code busy} is the part of the job for which its SSD
   * worked.
   */
  record Sios(int group, List<String> nodes, long[] taken, long[] given, double[] busy) {}

  /** {@code detail} scales the number of points in each launch's charts; it is at most 1. */
  static JobView of(ReportedJob reported, double detail) {
    JobReport report = reported.report();
    JobProfile profile = report.totals().profile();
    Optional<RecordedJob> ran = reported.recorded();
    return new JobView(
        reported.title(),
        report.status(),
        ran.map(JobView::facts).orElse(List.of()),
        ran.map(Causes::of).orElse(List.of()),
        notes(report.findings().entries()),
        ran.map(job -> Sections.of(job, Sections.FIRST)).orElse(List.of()),
        ran.map(job -> Sections.of(job, Sections.LAST)).orElse(List.of()),
        times(report),
        CodeCauses.timing(report)
            + (reported.launches().stream().anyMatch(LaunchProfile::isExtrapolated)
                ? LEFT_OUT
                : ""),
        ran.map(each -> memory(each.totals(), each.job()))
            .orElse(new Memory(0, 1, List.of(), new long[0])),
        sios(report),
        profile.kept().stream()
            .map(launch -> LaunchView.of(launch, ran.orElseThrow(), detail))
            .toList(),
        profile.launches() - profile.kept().size());
  }

  /** The result's own shares, with MPI's cut in two as the launches' records have it. */
  private static double[] times(JobReport report) {
    TimeShares time = report.timeShares();
    LaunchProfile.Times recorded = report.totals().profile().times();
    double waiting =
        recorded.waiting() == 0
            ? 0
            : time.mpi() * recorded.waiting() / (recorded.waiting() + recorded.library());
    return DoubleStream.of(
            time.compute(), waiting, time.io(), time.mpi() - waiting, time.idle(), time.startUp())
        .map(Numbers::rounded)
        .toArray();
  }

  private static List<List<String>> facts(RecordedJob recorded) {
    Job job = recorded.job();
    double seconds = recorded.seconds();
    Totals totals = recorded.totals();
    return List.of(
        List.of(
            job.machine().caveat().isEmpty() ? "time" : "time, an estimate",
            Numbers.seconds(seconds)),
        List.of("in programs", Numbers.seconds(Picos.toSeconds(totals.programsPs()))),
        List.of("nodes of " + job.machine().name(), job.allocation().alloc()),
        List.of("ranks", Numbers.count(totals.actors(ActorKind.RANK))),
        List.of(
            "node-hours",
            BigDecimal.valueOf(Numbers.rounded(seconds * job.allocation().allocated() / 3600))
                .stripTrailingZeros()
                .toPlainString()),
        List.of("messages", Numbers.count(totals.messages())),
        List.of("memory a node", Sizes.text(totals.peakBytes())));
  }

  private static List<Note> notes(List<Findings.Entry> findings) {
    Stream<Note> first =
        findings.stream()
            .sorted(Comparator.comparing(Findings.Entry::severity))
            .limit(MOST_FINDINGS)
            .map(
                each ->
                    new Note(
                        each.severity().name().toLowerCase(Locale.ROOT),
                        each.line(),
                        each.message().length() > MOST_CHARACTERS
                            ? each.message().substring(0, MOST_CHARACTERS) + " …"
                            : each.message()));
    return Stream.concat(
            first,
            Stream.of(findings.size() - MOST_FINDINGS)
                .filter(more -> more > 0)
                .map(more -> new Note("warning", 0, more + " more are on the terminal.")))
        .toList();
  }

  private static Memory memory(Totals totals, Job job) {
    int[] nodes = job.allocation().nodes();
    int group = Math.ceilDiv(nodes.length, MOST_BARS);
    int[] fullest =
        Numbers.greatest(nodes.length, group, index -> (double) totals.peakBytes(nodes[index]))
            .map(index -> nodes[index])
            .toArray();
    return new Memory(
        job.machine().processor().usableMemoryBytes(),
        group,
        Arrays.stream(fullest).mapToObj(job::nodeId).toList(),
        Arrays.stream(fullest).mapToLong(totals::peakBytes).toArray());
  }

  private static Sios sios(JobReport report) {
    List<Recorded.SioLoad> all = report.totals().profile().sios();
    int group = Math.max(1, Math.ceilDiv(all.size(), MOST_BARS));
    List<Recorded.SioLoad> busiest =
        Numbers.greatest(all.size(), group, index -> (double) all.get(index).ssdPs())
            .mapToObj(all::get)
            .toList();
    return new Sios(
        group,
        busiest.stream().map(sio -> report.job().orElseThrow().nodeId(sio.node())).toList(),
        busiest.stream().mapToLong(Recorded.SioLoad::takenBytes).toArray(),
        busiest.stream().mapToLong(Recorded.SioLoad::givenBytes).toArray(),
        busiest.stream()
            .mapToDouble(
                sio ->
                    Numbers.rounded(
                        Math.min(
                            1, sio.ssdPs() / Math.max(1.0, (double) report.times().elapsedPs()))))
            .toArray());
  }
}
