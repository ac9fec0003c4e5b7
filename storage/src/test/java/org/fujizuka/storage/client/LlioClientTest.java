package org.fujizuka.storage.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fujizuka.storage.Steps.COSTS;
import static org.fujizuka.storage.Steps.KIB;
import static org.fujizuka.storage.Steps.MIB;
import static org.fujizuka.storage.Steps.ROUNDING;
import static org.fujizuka.storage.Steps.clientCopy;
import static org.fujizuka.storage.Steps.micros;
import static org.fujizuka.storage.Steps.pageCopy;
import static org.fujizuka.storage.Steps.ssdRead;
import static org.fujizuka.storage.Steps.ssdWrite;

import java.util.List;
import org.fujizuka.actors.server.Server;
import org.fujizuka.config.storage.Area;
import org.fujizuka.config.units.Picos;
import org.fujizuka.protocol.StorageMessage.Read;
import org.fujizuka.protocol.StorageMessage.Write;
import org.fujizuka.protocol.storage.Attributes;
import org.fujizuka.protocol.storage.CacheState;
import org.fujizuka.protocol.storage.FileCall;
import org.fujizuka.protocol.storage.FileId;
import org.fujizuka.protocol.storage.MetaOperation;
import org.fujizuka.protocol.storage.Piece;
import org.fujizuka.storage.StorageRig;
import org.junit.jupiter.api.Test;

class LlioClientTest {
  private static final double CALL = micros((double) COSTS.client().dataCallPs());
  private static final long REQUEST = COSTS.client().requestBytes();
  private static final FileCall.Mode PLAIN = new FileCall.Mode(true, false, false);

  /** A node's own file of 1 GiB, whose reads and writes end at the SSD. */
  private static final Attributes FILE =
      new Attributes(new FileId(Area.LOCAL, 1, 0, 1), 1024 * MIB, 0);

  private static StorageRig opened(String llio) {
    StorageRig rig = new StorageRig("--llio localtmp-size=2Gi," + llio);
    rig.open(MetaOperation.OPEN, FILE, PLAIN);
    return rig;
  }

  private static List<Piece> written(StorageRig rig) {
    return rig.received(Server.SIO, Write.class).stream()
        .flatMap(write -> write.pieces().stream())
        .toList();
  }

  private static List<Piece> fetched(StorageRig rig) {
    return rig.received(Server.SIO, Read.class).stream()
        .flatMap(read -> read.ranges().stream())
        .toList();
  }

  @Test
  void smallWritesLeaveAsOneRequestAtTheClose() {
    StorageRig rig = opened("");

    for (int write = 0; write < 100; write++) {
      assertThat(rig.write(FILE.id(), write * KIB, KIB)).isCloseTo(CALL + pageCopy(KIB), ROUNDING);
    }
    assertThat(rig.reports(CacheState.Unsent.class))
        .containsExactly(new CacheState.Unsent(FILE.id(), List.of(new Piece(0, 100 * KIB))));

    rig.close();
    assertThat(written(rig)).containsExactly(new Piece(0, 100 * KIB));
  }

  @Test
  void dirtyDataIsSentWhenItGrowsOld() {
    StorageRig rig = opened("");
    rig.write(FILE.id(), 0, KIB);

    rig.sleep(Picos.toSeconds(COSTS.client().dirtyPs()) - 0.001);
    assertThat(written(rig)).isEmpty();

    rig.sleep(0.002);
    assertThat(written(rig)).containsExactly(new Piece(0, KIB));
  }

  @Test
  void aWriteThatFindsTheCacheFullWaitsForItToBeSent() {
    StorageRig rig = opened("cn-cache-size=4Mi,cn-cached-write-size=4Mi");
    rig.write(FILE.id(), 0, 4 * MIB);

    assertThat(rig.write(FILE.id(), 4 * MIB, KIB))
        .isCloseTo(clientCopy(4 * MIB) + ssdWrite(4 * MIB) + CALL + pageCopy(KIB), ROUNDING);
  }

  @Test
  void aLargeWriteBypassesTheCacheAndOverlapsCopyingWithTheSsd() {
    assertThat(opened("").write(FILE.id(), 0, 8 * REQUEST))
        .isCloseTo(8 * clientCopy(REQUEST) + ssdWrite(REQUEST) + CALL, ROUNDING);
  }

  @Test
  void stripesLetSeveralSsdsWorkAtOnce() {
    // 48 nodes have three SIOs, so each gets two of the six stripes of 2 MiB.
    StorageRig rig =
        new StorageRig("-L node=2x3x8:torus --llio sharedtmp-size=1Gi,cn-cached-write-size=0");
    FileId file = rig.file(Area.SHARED, 1);
    rig.open(MetaOperation.CREATE, new Attributes(file, 0, 0), PLAIN);

    assertThat(rig.write(file, 0, 12 * MIB))
        .isCloseTo(clientCopy(12 * MIB) + ssdWrite(4 * MIB) + CALL, ROUNDING);
    assertThat(rig.received(Server.SIO, Write.class).getFirst().pieces())
        .containsExactly(new Piece(0, 2 * MIB), new Piece(6 * MIB, 2 * MIB));
  }

  @Test
  void aSecondReadIsOnlyACopy() {
    StorageRig rig = opened("auto-readahead=off");

    assertThat(rig.read(FILE, 0, MIB)).isCloseTo(ssdRead(MIB) + clientCopy(MIB) + CALL, ROUNDING);
    assertThat(rig.read(FILE, 0, MIB)).isCloseTo(CALL + pageCopy(MIB), ROUNDING);
  }

  @Test
  void anotherNodesChangeEmptiesTheCacheAtTheNextOpen() {
    StorageRig rig = opened("auto-readahead=off");
    rig.read(FILE, 0, MIB);
    rig.close();
    rig.open(MetaOperation.OPEN, FILE, PLAIN);
    rig.read(FILE, 0, MIB);
    rig.close();
    assertThat(fetched(rig)).hasSize(1);

    rig.open(MetaOperation.OPEN, new Attributes(FILE.id(), FILE.size(), 1), PLAIN);
    rig.read(FILE, 0, MIB);
    assertThat(fetched(rig)).hasSize(2);
  }

  @Test
  void theReadAheadWindowStartsAtItsLeastAndGrowsByAFactor() {
    long least = COSTS.client().readAheadLeastBytes();
    StorageRig rig = opened("");

    for (long offset = 0; offset <= least; offset += 4 * KIB) {
      rig.read(FILE, offset, 4 * KIB);
    }

    assertThat(fetched(rig))
        .containsExactly(
            new Piece(0, 4 * KIB),
            new Piece(4 * KIB, least),
            new Piece(4 * KIB + least, COSTS.client().readAheadGrowth() * least));
  }

  @Test
  void readAheadTakesAtMostAFewRequestsOrHalfTheCache() {
    StorageRig large = opened("cn-cache-size=1Gi");
    StorageRig small = opened("cn-cache-size=64Mi");

    for (StorageRig rig : List.of(large, small)) {
      rig.read(FILE, 0, 32 * MIB);
      rig.sleep(1);
    }

    assertThat(Piece.bytes(fetched(large)))
        .isEqualTo(32 * MIB + COSTS.client().readAheadRequests() * REQUEST);
    assertThat(Piece.bytes(fetched(small))).isEqualTo(32 * MIB + 64 * MIB / 2);
  }

  @Test
  void aReadAtAnotherOffsetIsNotFollowedByReadAhead() {
    StorageRig rig = opened("");

    rig.read(FILE, MIB, KIB);
    rig.sleep(1);

    assertThat(fetched(rig)).containsExactly(new Piece(MIB, KIB));
  }
}
