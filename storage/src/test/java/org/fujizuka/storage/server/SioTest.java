package org.fujizuka.storage.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fujizuka.storage.Steps.COSTS;
import static org.fujizuka.storage.Steps.MIB;
import static org.fujizuka.storage.Steps.ROUNDING;
import static org.fujizuka.storage.Steps.fromFefs;
import static org.fujizuka.storage.Steps.micros;
import static org.fujizuka.storage.Steps.ssdRead;
import static org.fujizuka.storage.Steps.ssdWrite;
import static org.fujizuka.storage.Steps.toFefs;

import java.util.List;
import org.fujizuka.config.storage.Area;
import org.fujizuka.protocol.StorageMessage.Flush;
import org.fujizuka.protocol.StorageMessage.Meta;
import org.fujizuka.protocol.StorageMessage.Read;
import org.fujizuka.protocol.StorageMessage.Write;
import org.fujizuka.protocol.storage.CacheState;
import org.fujizuka.protocol.storage.FileId;
import org.fujizuka.protocol.storage.MetaOperation;
import org.fujizuka.protocol.storage.Piece;
import org.fujizuka.protocol.storage.StorageSetup;
import org.fujizuka.storage.StorageRig;
import org.junit.jupiter.api.Test;

class SioTest {
  private final StorageRig rig = new StorageRig("-L node=1");
  private final long sio = rig.layout.sio(0);
  private final FileId local = rig.file(Area.LOCAL, 1);
  private final FileId cached = rig.file(Area.CACHE, 2);

  private static Write write(FileId file, long offset, long bytes) {
    return new Write(file, List.of(new Piece(offset, bytes)), false);
  }

  private static Read read(FileId file, long bytes) {
    return new Read(file, List.of(new Piece(0, bytes)), false);
  }

  private static Meta meta(MetaOperation operation) {
    return new Meta(operation, Area.LOCAL, "file", null, 0, 0);
  }

  @Test
  void readsAndWritesShareOneQueueAtTheSsd() {
    assertThat(rig.ask(sio, write(local, 0, MIB), read(local, MIB), write(local, MIB, MIB)))
        .containsExactly(
            new double[] {
              ssdWrite(MIB), ssdWrite(MIB) + ssdRead(MIB), 2 * ssdWrite(MIB) + ssdRead(MIB)
            },
            ROUNDING);
  }

  @Test
  void metadataHasAQueueOfItsOwn() {
    double create = micros((double) COSTS.sio().metadata().createPs());
    double remove = micros((double) COSTS.sio().metadata().removePs());

    assertThat(
            rig.ask(
                sio, write(local, 0, MIB), meta(MetaOperation.CREATE), meta(MetaOperation.UNLINK)))
        .containsExactly(new double[] {ssdWrite(MIB), create, create + remove}, ROUNDING);
  }

  @Test
  void aWriteIsAnsweredFromTheSsdAndAFlushFromFefs() {
    assertThat(rig.ask(sio, write(cached, 0, MIB), new Flush(cached)))
        .containsExactly(
            new double[] {ssdWrite(MIB), ssdWrite(MIB) + ssdRead(MIB) + toFefs(MIB)}, ROUNDING);
  }

  @Test
  void writeBackHasOneRequestOfAFileInFlight() {
    long request = COSTS.client().requestBytes();

    assertThat(rig.ask(sio, write(cached, 0, 3 * request), new Flush(cached))[1])
        .isCloseTo(ssdWrite(3 * request) + 3 * (ssdRead(request) + toFefs(request)), ROUNDING);
  }

  @Test
  void aDirectWriteSkipsTheSsd() {
    assertThat(rig.ask(sio, new Write(cached, List.of(new Piece(0, MIB)), true))[0])
        .isCloseTo(toFefs(MIB), ROUNDING);
  }

  @Test
  void aWriteThatDoesNotFitTheCacheGoesOnToFefs() {
    // The temporary area leaves the least cache, 128 MiB.
    StorageRig small = new StorageRig("--llio localtmp-size=88960Mi");

    assertThat(small.ask(sio, write(cached, 0, 129 * MIB))[0])
        .isCloseTo(toFefs(129 * MIB), ROUNDING);
    assertThat(small.ask(sio, write(cached, 0, 128 * MIB))[0])
        .isCloseTo(ssdWrite(128 * MIB), ROUNDING);
  }

  @Test
  void aSecondReadComesFromTheSsd() {
    assertThat(rig.ask(sio, read(cached, MIB))[0]).isCloseTo(fromFefs(MIB), ROUNDING);
    rig.sleep(1);

    assertThat(rig.ask(sio, read(cached, MIB))[0]).isCloseTo(ssdRead(MIB), ROUNDING);
  }

  @Test
  void aPartlyCachedReadFetchesOnlyTheRest() {
    rig.ask(sio, read(cached, MIB));
    rig.sleep(1);

    assertThat(rig.ask(sio, read(cached, 4 * MIB))[0])
        .isCloseTo(fromFefs(3 * MIB) + ssdRead(MIB), ROUNDING);
  }

  @Test
  void withoutTheReadCacheEveryReadGoesToFefs() {
    StorageRig uncached = new StorageRig("--llio sio-read-cache=off");

    assertThat(uncached.ask(sio, read(cached, MIB), read(cached, MIB)))
        .containsExactly(new double[] {fromFefs(MIB), 2 * fromFefs(MIB)}, ROUNDING);
  }

  @Test
  void theNextLaunchFinishesTheWriteBack() {
    rig.ask(sio, write(cached, 0, MIB));
    List<CacheState.SioCache> left = rig.reports(CacheState.SioCache.class);
    StorageRig next = new StorageRig("-L node=1", new StorageSetup.WriteBack(), left);

    assertThat(left.getFirst().spans()).containsExactly(new CacheState.Span(cached, 0, MIB, true));
    assertThat(next.transfer()).isCloseTo(ssdRead(MIB) + toFefs(MIB), ROUNDING);
    assertThat(next.reports(CacheState.SioCache.class).getFirst().spans())
        .containsExactly(new CacheState.Span(cached, 0, MIB, false));
  }
}
