package org.fujizuka.actors.statistics;

import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.fujizuka.config.torus.Routes;
import org.fujizuka.jobs.placement.Placement;
import org.fujizuka.protocol.recording.Recorded;
import org.fujizuka.protocol.recording.Recording;
import org.fujizuka.protocol.recording.Track;

/** Records where one launch's time and traffic go in one partition. No actor reads it. */
public final class Recorder {
  /** The limit for all of a launch's traced ranks together. */
  private static final int MOST_SPANS = 400_000;

  private final Placement placement;
  private final Routes routes;
  private final int group;
  private final int[] traced;
  private final long[] linkPs;
  private final List<RankLog> logs = new ArrayList<>();
  private final Long2LongOpenHashMap pairs = new Long2LongOpenHashMap();
  private final Map<String, Recorded.Wait> waits = new HashMap<>();
  private final Map<Integer, Recorded.SioLoad> sios = new TreeMap<>();
  private long[] hops = new long[0];

  public Recorder(Recording recording, Placement placement, Routes routes, int links) {
    this.placement = placement;
    this.routes = routes;
    group = recording.groupOf(placement.ranks());
    traced = recording.tracedOf(placement.ranks());
    linkPs = new long[links];
  }

  public RankLog openLog(int rank, long nowPs) {
    logs.add(
        new RankLog(
            this,
            rank,
            nowPs,
            Arrays.binarySearch(traced, rank) < 0 ? null : new Track(MOST_SPANS / traced.length)));
    return logs.getLast();
  }

  public void addLinkTime(int link, long picos) {
    linkPs[link] += picos;
  }

  void addMessage(int rank, int peer, long bytes) {
    pairs.addTo((long) (rank / group) << Integer.SIZE | peer / group, bytes);
    int at = 2 * routes.hops(placement.node(rank), placement.node(peer));
    hops = at < hops.length ? hops : Arrays.copyOf(hops, at + 2);
    hops[at]++;
    hops[at + 1] += bytes;
  }

  void addWait(String call, long picos) {
    waits.merge(call, new Recorded.Wait(call, 0, picos), Recorded.Wait::and);
  }

  public void addSioLoad(Recorded.SioLoad load) {
    sios.merge(load.node(), load, Recorded.SioLoad::and);
  }

  public Recorded result() {
    return new Recorded(
        List.copyOf(logs.stream().map(RankLog::times).toList()),
        List.copyOf(logs.stream().flatMap(RankLog::spans).toList()),
        List.copyOf(logs.stream().flatMap(RankLog::unfinished).toList()),
        List.copyOf(waits.values()),
        pairs.keySet().longStream().flatMap(pair -> LongStream.of(pair, pairs.get(pair))).toArray(),
        hops,
        linkPs,
        List.copyOf(sios.values()));
  }
}
