package org.fujizuka.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.fujizuka.storage.Steps.COSTS;
import static org.fujizuka.storage.Steps.MIB;
import static org.fujizuka.storage.Steps.ROUNDING;
import static org.fujizuka.storage.Steps.clientCopy;
import static org.fujizuka.storage.Steps.disk;
import static org.fujizuka.storage.Steps.lookup;
import static org.fujizuka.storage.Steps.micros;
import static org.fujizuka.storage.Steps.ssdWrite;

import org.fujizuka.actors.server.Server;
import org.fujizuka.config.storage.Area;
import org.fujizuka.protocol.StorageMessage.Write;
import org.fujizuka.protocol.storage.Attributes;
import org.fujizuka.protocol.storage.FileCall;
import org.fujizuka.protocol.storage.MetaOperation;
import org.junit.jupiter.api.Test;

/** Works through the example of docs/model/storage.md: a rank creates a file and writes 16 MiB. */
class WritePathTest {
  private static final long BYTES = 16 * MIB;
  private static final double METADATA_CALL = micros((double) COSTS.client().metadataCallPs());

  private static double create(StorageRig rig, Area area) {
    return rig.open(
        MetaOperation.CREATE,
        new Attributes(rig.file(area, 1), 0, 0),
        new FileCall.Mode(true, false, false));
  }

  private static double closeAfterWriting(String pjsub, Area area) {
    StorageRig rig = new StorageRig(pjsub);
    create(rig, area);
    rig.write(rig.file(area, 1), 0, BYTES);
    return rig.close();
  }

  @Test
  void aCreationPassesTheSioTheGioAndAMetadataServer() {
    assertThat(create(new StorageRig("-L node=1"), Area.CACHE))
        .isCloseTo(25 + 10 + 127 + 50, ROUNDING);
  }

  @Test
  void theWriteOnlyCopiesIntoThePageCache() {
    StorageRig rig = new StorageRig("-L node=1");
    create(rig, Area.CACHE);

    assertThat(rig.write(rig.file(Area.CACHE, 1), 0, BYTES))
        .isCloseTo(3 + BYTES / 10e9 * 1e6, ROUNDING);
    assertThat(rig.received(Server.SIO, Write.class)).isEmpty();
  }

  @Test
  void theCloseWaitsUntilTheDataIsOnADisk() {
    double toSsd = BYTES / 1.24e9 * 1e6 + 10 + BYTES / 2.0e9 * 1e6;
    double offSsd = 10 + BYTES / 4.95e9 * 1e6;
    double toDisk = BYTES / 0.77e9 * 1e6 + BYTES / 6.1e9 * 1e6 + 500 + BYTES / 245e6 * 1e6;
    double metadata = 10 + 71 + 25 + 25;

    assertThat(closeAfterWriting("-L node=1", Area.CACHE))
        .isCloseTo(toSsd + offSsd + toDisk + metadata, ROUNDING)
        .isCloseTo(118_976, within(0.5));
  }

  @Test
  void anAsynchronousCloseWaitsOnlyForTheSsd() {
    assertThat(closeAfterWriting("--llio async-close=on", Area.CACHE))
        .isCloseTo(clientCopy(BYTES) + ssdWrite(BYTES) + lookup() + METADATA_CALL, ROUNDING)
        .isCloseTo(22_060, within(0.5));
  }

  @Test
  void aLocalFileNeverLeavesItsSio() {
    double sioLookup = micros((double) COSTS.sio().metadata().lookupPs());

    assertThat(closeAfterWriting("--llio localtmp-size=1Gi", Area.LOCAL))
        .isCloseTo(clientCopy(BYTES) + ssdWrite(BYTES) + sioLookup + METADATA_CALL, ROUNDING);
  }

  @Test
  void aFileOf2ndfsGoesStraightToTheGio() {
    double gio = micros(BYTES * COSTS.fefs().direct().gio().writePsPerByte());
    double metadata =
        micros((double) (COSTS.gio().direct().lookupPs() + COSTS.fefs().metadata().lookupPs()));

    assertThat(closeAfterWriting("-L node=1", Area.DIRECT))
        .isCloseTo(clientCopy(BYTES) + gio + disk(BYTES) + metadata + METADATA_CALL, ROUNDING);
  }
}
