package org.fujizuka.actors.statistics;

import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.fujizuka.config.torus.Routes;
import org.fujizuka.jobs.placement.Placement;
import org.fujizuka.protocol.mpi.CallSite;
import org.fujizuka.protocol.profile.Profile;
import org.fujizuka.protocol.recording.Activity;
import org.fujizuka.protocol.recording.FileUse;
import org.fujizuka.protocol.recording.Recorded;
import org.fujizuka.protocol.recording.Recording;
import org.fujizuka.protocol.recording.Stamp;
import org.fujizuka.protocol.recording.TimeBins;

/** Records where one launch's time and traffic go in one partition. No actor reads it. */
public final class Recorder {
  private static final int MOST_PLACES = 8;

  /** A launch may have any number of files, so they get few bins. */
  private static final int FILE_BINS = 32;

  /** A path's sums, and its row of the bins. */
  private record File(int row, String pattern, FileUse use) {}

  private final Placement placement;
  private final Routes routes;
  private final int group;
  private final int[] traced;
  private final int tracedCount;
  private final int links;

  /** When the ranks start, which is where all bins begin. */
  private final long originPs;

  private final TimeBins rankBins;
  private final TimeBins linkBins;
  private final TimeBins fileBins = new TimeBins(FILE_BINS);
  private final List<RankLog> logs = new ArrayList<>();
  private final Long2LongOpenHashMap pairs = new Long2LongOpenHashMap();
  private final Map<CallSite, CallSums> calls = new HashMap<>();
  private final Map<String, File> files = new LinkedHashMap<>();

  /** Ranks that are alike share their places. */
  private final Map<List<Recorded.AtPlace>, List<Recorded.AtPlace>> places = new HashMap<>();

  private final Map<Integer, Recorded.SioLoad> sios = new TreeMap<>();
  private long[] hops = new long[0];

  /** {@code links} are the partition's, and {@code allLinks} those of all partitions. */
  public Recorder(
      Recording recording,
      Placement placement,
      Routes routes,
      int links,
      int allLinks,
      long originPs) {
    this.placement = placement;
    this.routes = routes;
    this.links = links;
    this.originPs = originPs;
    group = recording.groupOf(placement.ranks());
    traced = recording.tracedOf(placement.ranks());
    tracedCount = (int) Arrays.stream(traced).filter(rank -> rank < placement.ranks()).count();
    rankBins = new TimeBins(TimeBins.countFor((long) Recorded.BINNED.size() * placement.ranks()));
    linkBins = new TimeBins(TimeBins.countFor(allLinks));
  }

  public RankLog openLog(int rank, long nowPs) {
    logs.add(
        new RankLog(
            this,
            rank,
            logs.size(),
            nowPs,
            Arrays.binarySearch(traced, rank) < 0 ? 0 : tracedCount));
    return logs.getLast();
  }

  public void addLinkTime(int link, long atPs, long picos) {
    linkBins.add(link, atPs - originPs, atPs - originPs + picos);
  }

  void addRankTime(int index, Activity activity, long fromPs, long toPs) {
    int row = Recorded.BINNED.indexOf(activity);
    if (row >= 0) {
      rankBins.add(Recorded.BINNED.size() * index + row, fromPs - originPs, toPs - originPs);
    }
  }

  /** Returns the pattern of the call's path. */
  String addFileCall(FileUse call, long fromPs, long toPs) {
    FileUse timed = call.taking(toPs - fromPs);
    File before = files.get(call.path());
    File file =
        before == null
            ? new File(files.size(), FileUse.patternOf(call.path()), timed)
            : new File(before.row(), before.pattern(), before.use().and(timed));
    files.put(call.path(), file);
    fileBins.add(file.row(), fromPs - originPs, toPs - originPs);
    return file.pattern();
  }

  CallSums sumsOf(CallSite site) {
    return calls.computeIfAbsent(site, CallSums::new);
  }

  List<Recorded.AtPlace> longestPlaces(Profile profile) {
    List<Recorded.AtPlace> longest =
        profile.places().stream()
            .map(each -> new Recorded.AtPlace(each.place(), each.main().mostPs()))
            .sorted(Comparator.comparingLong(Recorded.AtPlace::picos).reversed())
            .limit(MOST_PLACES)
            .toList();
    return places.computeIfAbsent(List.copyOf(longest), same -> same);
  }

  void addMessage(int rank, int peer, long bytes) {
    pairs.addTo((long) (rank / group) << Integer.SIZE | peer / group, bytes);
    int at = 2 * routes.hops(placement.node(rank), placement.node(peer));
    hops = at < hops.length ? hops : Arrays.copyOf(hops, at + 2);
    hops[at]++;
    hops[at + 1] += bytes;
  }

  public void addSioLoad(Recorded.SioLoad load) {
    sios.merge(load.node(), load, Recorded.SioLoad::and);
  }

  /** Ends the record. */
  public Recorded result(long nowPs) {
    Stamp last = null;
    for (RankLog log : logs) {
      last = Stamp.afterBoth(last, log.last(nowPs));
    }
    return new Recorded(
        List.copyOf(logs.stream().map(RankLog::times).toList()),
        List.copyOf(logs.stream().flatMap(RankLog::spans).toList()),
        List.copyOf(logs.stream().flatMap(RankLog::unfinished).toList()),
        List.copyOf(logs.stream().flatMap(RankLog::events).toList()),
        List.copyOf(calls.values().stream().map(CallSums::times).toList()),
        List.copyOf(files.values().stream().map(File::use).toList()),
        pairs.keySet().longStream().flatMap(pair -> LongStream.of(pair, pairs.get(pair))).toArray(),
        hops,
        links,
        rankBins.form(),
        linkBins.form(),
        fileBins.form(),
        last,
        List.copyOf(sios.values()));
  }
}
