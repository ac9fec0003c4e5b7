package org.fujizuka.tools.search;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fujizuka.actors.statistics.Protocol;
import org.fujizuka.config.hardware.Processor;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.config.mca.Mca;
import org.fujizuka.config.mpi.Collective;
import org.fujizuka.config.site.Site;
import org.fujizuka.config.storage.Llio;
import org.fujizuka.config.units.Picos;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.allocation.Shape;
import org.fujizuka.jobs.files.JobFiles;
import org.fujizuka.jobs.input.Findings;
import org.fujizuka.jobs.pjsub.PjsubOptions;
import org.fujizuka.mpi.internal.collective.Algorithm;
import org.fujizuka.mpi.internal.collective.selection.Algorithms;
import org.fujizuka.protocol.recording.Leg;
import org.fujizuka.runtime.result.JobReport;
import org.fujizuka.runtime.result.JobUsage;
import org.fujizuka.runtime.result.LaunchPath;
import org.fujizuka.runtime.result.LaunchProfile;
import org.fujizuka.tools.placement.ProposedPlacement;

/** The changes that are worth a trial, by where a recorded job's time has gone. */
public final class Candidates {
  /** What takes a smaller part of the programs' time is left as it is. */
  private static final double NOTABLE = 0.01;

  private static final int MOST_SHAPES = 6;

  /**
   * Changes of which at most one can be made.
   *
   * @param part of the programs' time that they act on, which orders the groups
   * @param changes gives them for the job as it has been changed so far
   */
  public record Group(Kind kind, double part, Function<Job, List<Change>> changes) {}

  /** What a group changes. */
  public enum Kind {
    MAP,
    SHAPE,
    LIBRARY,
    STORAGE,
    PROCESSOR
  }

  private final JobReport report;
  private final Job job;
  private final List<LaunchProfile> launches;
  private final List<Group> groups = new ArrayList<>();

  private Candidates(JobReport report) {
    this.report = report;
    job = report.job().orElseThrow();
    launches = report.totals().profile().kept();
  }

  /**
   * The most promising first.
   *
   * @param pairs the job's launches, recorded pair by pair
   */
  public static List<Group> of(JobReport report, List<LaunchProfile> pairs) {
    Candidates found = new Candidates(report);
    found.addPlacements(pairs);
    found.addProtocols();
    found.addCollectives();
    found.addStorage();
    found.addProcessor();
    return found.groups.stream()
        .filter(group -> group.part() >= NOTABLE)
        .sorted(Comparator.comparingDouble(Group::part).reversed())
        .toList();
  }

  /** The part of the launches' critical paths that lies in some kinds of leg. */
  private double partOf(Leg.Kind... kinds) {
    return launches.stream().mapToDouble(launch -> launch.path().seconds(kinds)).sum()
        / Math.max(Double.MIN_NORMAL, launches.stream().mapToDouble(LaunchProfile::seconds).sum());
  }

  private double inMessages() {
    return partOf(Leg.Kind.TRANSFER, Leg.Kind.CONTENTION, Leg.Kind.PROTOCOL, Leg.Kind.STALL);
  }

  private void addPlacements(List<LaunchProfile> pairs) {
    ProposedPlacement.searchFor(job, pairs)
        .ifPresent(
            search ->
                groups.add(
                    new Group(
                        Kind.MAP,
                        inMessages(),
                        shaped ->
                            Stream.of(search.apply(shaped))
                                .filter(ProposedPlacement::isShorter)
                                .map(map -> new Change(Map.of(), Map.of(), Optional.of(map)))
                                .toList())));
    double idle = 1 - job.allocation().shape().count() / (double) job.allocation().allocated();
    // Many shapes take long to try, so the library's settings come first.
    groups.add(new Group(Kind.SHAPE, Math.max(inMessages() / 2, idle), _ -> shapes()));
  }

  /** The most compact boxes of as many nodes. */
  private List<Change> shapes() {
    int nodes = job.allocation().shape().count();
    int[] divisors = IntStream.rangeClosed(1, nodes).filter(each -> nodes % each == 0).toArray();
    List<Shape> boxes = new ArrayList<>();
    for (int x : divisors) {
      Arrays.stream(divisors)
          .filter(y -> nodes / x % y == 0)
          .forEach(y -> boxes.add(new Shape(new int[] {x, y, nodes / x / y})));
    }
    String mode = job.allocation().mode() == Site.Mode.MESH ? ":mesh" : ":torus";
    return boxes.stream()
        .filter(box -> !Arrays.equals(box.lengths(), job.allocation().shape().lengths()))
        .sorted(Comparator.comparingInt(box -> Arrays.stream(box.lengths()).sum()))
        .map(box -> Change.option("node", box + mode))
        .filter(this::fits)
        .limit(MOST_SHAPES)
        .toList();
  }

  /** Whether PJM takes the shape, gives it as many ranks, and charges no more nodes for it. */
  private boolean fits(Change shape) {
    Findings unread = new Findings();
    PjsubOptions options = job.options().copy(unread);
    try {
      shape.options().forEach((name, value) -> options.add(Change.optionWords(name, value), 0));
      Job shaped =
          Job.submit(
              job.machine(),
              options,
              report.files().map(JobFiles::directory).orElse(Path.of("")),
              job.chance(),
              unread);
      return shaped.rankMap().processes() == job.rankMap().processes()
          && shaped.allocation().allocated() <= job.allocation().allocated();
    } catch (BadInput refused) {
      return false;
    }
  }

  private void addProtocols() {
    double inMpi = inMessages() + partOf(Leg.Kind.LIBRARY);
    Map<String, Long> messages = report.totals().protocols();
    if (messages.getOrDefault(Protocol.RENDEZVOUS_DATA.word(), 0L) > 0) {
      addMca(inMpi, Mca.Parameter.BTL_TOFU_EAGER_LIMIT, 128_000, 512_000);
      addMca(inMessages(), Mca.Parameter.COMMON_TOFU_USE_MULTI_PATH, 1);
    }
    addMca(partOf(Leg.Kind.STALL), Mca.Parameter.OPAL_PROGRESS_THREAD_MODE, 3);
    if (messages.getOrDefault(Protocol.CONNECTION.word(), 0L) > 0) {
      addMca(inMpi / 2, Mca.Parameter.COMMON_TOFU_FASTMODE_THRESHOLD, 0);
    }
    if (job.rankMap().processes()
        > job.machine().mca().get(Mca.Parameter.COMMON_TOFU_MAX_FASTMODE_PROCS)) {
      addMca(inMpi / 4, Mca.Parameter.COMMON_TOFU_MAX_FASTMODE_PROCS, -1);
    }
  }

  private void addMca(double part, Mca.Parameter parameter, int... values) {
    if (job.machine().mca().help().containsKey(parameter.key())) {
      add(
          Kind.LIBRARY,
          part,
          Arrays.stream(values).mapToObj(value -> Change.mca(parameter.key(), value)));
    }
  }

  private void add(Kind kind, double part, Stream<Change> changes) {
    List<Change> all = changes.toList();
    groups.add(new Group(kind, part, _ -> all));
  }

  /** The calls that the gates take have no algorithm to choose. */
  private void addCollectives() {
    JobUsage use = report.totals().use();
    for (Collective collective : use.collectiveSeconds(false).keySet()) {
      List<String> names =
          Algorithms.ALL.of(collective).stream()
              .filter(
                  each ->
                      each.origin() != Algorithm.Origin.FUJIZUKA
                          && each.origin().isIn(job.machine().mca().family()))
              .map(Algorithm::name)
              .toList();
      if (names.size() > 1) {
        add(
            Kind.LIBRARY,
            partIn(collective),
            names.stream()
                .map(name -> Change.mca("coll_select_" + collective.key() + "_algorithm", name)));
      }
    }
    addMca(
        use.collectiveSeconds(false).keySet().stream()
            .filter(EnumSet.of(Collective.ALLREDUCE, Collective.REDUCE, Collective.BCAST)::contains)
            .mapToDouble(this::partIn)
            .sum(),
        Mca.Parameter.COLL_TBI_REPEAT_MAX,
        4);
    if (job.rankMap().perNode() > 1) {
      addMca(
          use.collectiveSeconds(true).keySet().stream().mapToDouble(this::partIn).sum(),
          Mca.Parameter.COLL_TBI_INTRA_NODE_REDUCTION,
          2,
          4);
    }
  }

  /** The part of the critical paths that is a collective's own work, and not waiting for a rank. */
  private double partIn(Collective collective) {
    return launches.stream()
            .flatMap(launch -> launch.path().parts().stream())
            .filter(
                part ->
                    !part.kind().isOwnWork()
                        && part.call().name().equals("MPI_" + collective.title()))
            .mapToDouble(LaunchPath.Part::seconds)
            .sum()
        / launches.stream().mapToDouble(LaunchProfile::seconds).sum();
  }

  private void addStorage() {
    double part =
        Math.max(
            partOf(Leg.Kind.IO),
            report.timeShares().io() / Picos.toSeconds(report.times().elapsedPs()));
    Llio llio = job.llio();
    if (report.totals().storage().writtenBytes() > 0) {
      add(
          Kind.STORAGE,
          part,
          Stream.of(Change.option("async-close", llio.asyncClose() ? "off" : "on")));
      add(
          Kind.STORAGE,
          part,
          Stream.of(
              Change.option("cn-cache-size", "1Gi")
                  .and(Change.option("cn-cached-write-size", "256Mi"))));
    }
    if (report.totals().storage().readBytes() > 0) {
      add(
          Kind.STORAGE,
          part,
          Stream.of(Change.option("auto-readahead", llio.readAhead() ? "off" : "on")));
      add(
          Kind.STORAGE,
          part,
          Stream.of(Change.option("cn-read-cache", llio.nodeReadCache() ? "off" : "on")));
      add(
          Kind.STORAGE,
          part,
          Stream.of(Change.option("sio-read-cache", llio.sioReadCache() ? "off" : "on")));
    }
    add(
        Kind.STORAGE,
        part / 2,
        Stream.of(1, 24)
            .filter(count -> count != llio.stripeCount())
            .map(count -> Change.option("stripe-count", count)));
    add(
        Kind.STORAGE,
        part / 2,
        Stream.of("512Ki", "8Mi").map(size -> Change.option("stripe-size", size)));
  }

  /** These also change the power of idle nodes, so they are always worth their trials. */
  private void addProcessor() {
    Processor processor = job.machine().processor();
    double part = Math.max(NOTABLE, partOf(Leg.Kind.COMPUTATION));
    add(
        Kind.PROCESSOR,
        part,
        IntStream.range(0, processor.ecoStatePipes().size())
            .filter(state -> state != job.ecoState())
            .mapToObj(state -> Change.option("eco_state", state)));
    add(
        Kind.PROCESSOR,
        part,
        processor.megahertz().stream()
            .filter(rate -> rate != job.megahertz())
            .map(rate -> Change.option("freq", rate)));
  }
}
