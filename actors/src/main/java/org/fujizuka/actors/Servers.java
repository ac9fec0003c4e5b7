package org.fujizuka.actors;

import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.fujizuka.actors.server.Server;
import org.fujizuka.actors.server.ServerContext;
import org.fujizuka.actors.server.StorageSystem;
import org.fujizuka.config.hardware.Network;
import org.fujizuka.protocol.FileResult;
import org.fujizuka.protocol.StorageMessage;
import org.fujizuka.protocol.TniMessage;
import org.fujizuka.protocol.recording.Recorded;
import org.fujizuka.protocol.storage.CacheState;

/**
 * One launch's storage servers in a partition, and the ways between them. A FEFS server belongs to
 * a node only so that it has a partition: it uses none of that node's links.
 */
public final class Servers {
  private final LaunchPlan plan;
  private final Timeline timeline;
  private final Tally tally;
  private final Long2ObjectMap<Server> started = new Long2ObjectOpenHashMap<>();

  Servers(LaunchPlan plan, Timeline timeline, Tally tally) {
    this.plan = plan;
    this.timeline = timeline;
    this.tally = tally;
  }

  /** Sends the first messages to the servers of the node being handled. */
  void prompt() {
    StorageSystem storage = plan.storage();
    for (int number = Server.CLIENT; number <= Server.SIO; number++) {
      long address = Server.address(timeline.node(), number);
      if (storage.resumes(address)) {
        timeline.post(
            LaunchPlan.serverSlot(number),
            storage.resumePs() + plan.network().hopPs(),
            StorageMessage.Signal.RESUME);
      }
      if (storage.hasTransfer(address)) {
        tally.expect(1);
        timeline.post(LaunchPlan.serverSlot(number), plan.beginPs(), StorageMessage.Signal.BEGIN);
      }
    }
  }

  /** A server of the node being handled, which starts at its first message. */
  Server at(int number, Map<String, long[]> queues) {
    long address = Server.address(timeline.node(), number);
    Server server = started.get(address);
    if (server == null) {
      server = plan.storage().start(new Context(address, queues));
      started.put(address, server);
    }
    return server;
  }

  /** In the order of the addresses, which no partitioning changes. */
  List<CacheState> remains() {
    List<CacheState> all = new ArrayList<>();
    started
        .keySet()
        .longStream()
        .sorted()
        .forEach(address -> started.get(address).report(all::add));
    return List.copyOf(all);
  }

  private final class Context implements ServerContext {
    private final long address;

    private final Map<String, long[]> queues;

    Context(long address, Map<String, long[]> queues) {
      this.address = address;
      this.queues = queues;
    }

    @Override
    public long[] queues(String name, int count) {
      return queues.computeIfAbsent(name, _ -> new long[count]);
    }

    @Override
    public long address() {
      return address;
    }

    @Override
    public long nowPs() {
      return timeline.nowPs();
    }

    @Override
    public void send(long to, long bytes, StorageMessage message) {
      Network network = plan.network();
      int node = Server.node(to);
      int slot = LaunchPlan.serverSlot(Server.number(to));
      if (Server.number(address) == Server.CLIENT && Server.number(to) == Server.SIO) {
        record(node, bytes, 0, 0);
      } else if (Server.number(address) == Server.SIO && Server.number(to) == Server.CLIENT) {
        record(timeline.node(), 0, bytes, 0);
      }
      if (Math.max(Server.number(to), Server.number(address)) >= Server.FEFS) {
        long latencyPs =
            Math.max(network.hopPs(), plan.booking().machine().storage().gio().infinibandPs());
        timeline.cross(
            nowPs() + latencyPs,
            timeline.nextOrder(),
            Event.target(node, Event.DELIVERY, slot),
            0,
            message);
      } else if (node == timeline.node()) {
        timeline.post(slot, nowPs() + network.tniSendPs() + network.tniReceivePs(), message);
      } else {
        timeline.post(
            LaunchPlan.tniSlot(tni(address, to)),
            nowPs() + network.tniSendPs(),
            new TniMessage.Put(
                node,
                tni(to, address),
                Server.number(to),
                TniMessage.Put.DIRECTLY,
                bytes,
                message));
      }
    }

    @Override
    public void recordSsdTime(long picos) {
      record(timeline.node(), 0, 0, picos);
    }

    private void record(int sioNode, long takenBytes, long givenBytes, long ssdPs) {
      Recorder recorder = timeline.tenant().recorder;
      if (recorder != null) {
        recorder.loaded(new Recorded.SioLoad(sioNode, takenBytes, givenBytes, ssdPs));
      }
    }

    /** A GIO needs all its TNIs for its rate. The others keep to the one that ranks take last. */
    private int tni(long own, long peer) {
      int tnis = plan.network().tnis();
      return Server.number(own) == Server.GIO
          ? Math.floorMod(HashCommon.murmurHash3(peer), tnis)
          : tnis - 1;
    }

    @Override
    public void remind(long atPs, StorageMessage message) {
      timeline.post(
          LaunchPlan.serverSlot(Server.number(address)), Math.max(atPs, nowPs() + 1), message);
    }

    @Override
    public void answerRank(int rankIndex, long atPs) {
      timeline.post(plan.rankSlot(rankIndex), Math.max(atPs, nowPs() + 1), FileResult.DONE);
    }

    @Override
    public void finish() {
      tally.finish(1, nowPs() + plan.booking().machine().exitPs());
    }
  }
}
