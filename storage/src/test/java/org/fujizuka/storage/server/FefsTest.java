package org.fujizuka.storage.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fujizuka.storage.Steps.COSTS;
import static org.fujizuka.storage.Steps.MIB;
import static org.fujizuka.storage.Steps.ROUNDING;
import static org.fujizuka.storage.Steps.disk;
import static org.fujizuka.storage.Steps.micros;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fujizuka.config.storage.Area;
import org.fujizuka.protocol.StorageMessage.Meta;
import org.fujizuka.protocol.StorageMessage.Read;
import org.fujizuka.protocol.StorageMessage.Request;
import org.fujizuka.protocol.StorageMessage.Write;
import org.fujizuka.protocol.storage.CacheState;
import org.fujizuka.protocol.storage.FileId;
import org.fujizuka.protocol.storage.MetaOperation;
import org.fujizuka.protocol.storage.Piece;
import org.fujizuka.storage.StorageRig;
import org.junit.jupiter.api.Test;

/** The GIO, and the object and metadata servers behind it. */
class FefsTest {
  private static final List<Piece> FIRST_MIB = List.of(new Piece(0, MIB));

  private final StorageRig rig = new StorageRig("-L node=1");
  private final FileId file = rig.file(Area.CACHE, 1);
  private final Write write = new Write(file, FIRST_MIB, false);
  private final long metadataServer = rig.layout.metadataServer(Area.CACHE);

  private static Meta create(String path) {
    return new Meta(MetaOperation.CREATE, Area.CACHE, path, null, 0, 0);
  }

  @Test
  void aGioHasAQueueForEachDirection() {
    double out = micros(MIB * COSTS.fefs().cached().gio().writePsPerByte());
    double in = micros(MIB * COSTS.fefs().cached().gio().readPsPerByte());
    Read read = new Read(file, FIRST_MIB, false);

    assertThat(rig.ask(rig.layout.gioOf(0), write, write, read, read))
        .containsExactly(
            new double[] {out + disk(MIB), 2 * out + disk(MIB), disk(MIB) + in, disk(MIB) + 2 * in},
            ROUNDING);
  }

  @Test
  void anObjectServerHasAsManyDisksAsGiveItsShareOfTheVolumesRate() {
    int disks = (int) Math.round(250e9 / 20 / 245e6);

    double[] times =
        rig.ask(
            rig.layout.objectServer(file),
            Collections.nCopies(disks + 1, write).toArray(Request[]::new));

    assertThat(times[disks - 1]).isCloseTo(disk(MIB), ROUNDING);
    assertThat(times[disks]).isCloseTo(2 * disk(MIB), ROUNDING);
  }

  @Test
  void eachVolumeSpreadsItsFilesOverItsOwnObjectServers() {
    assertThat(
            IntStream.range(0, 100)
                .boxed()
                .flatMap(
                    number ->
                        Stream.of(rig.file(Area.CACHE, number), rig.file(Area.DIRECT, number)))
                .map(rig.layout::objectServer)
                .distinct())
        .hasSize(COSTS.fefs().cached().objectServers() + COSTS.fefs().direct().objectServers());
  }

  @Test
  void theFilesOfOneDirectoryQueueAtOneMetadataServer() {
    double create = micros((double) COSTS.fefs().metadata().createPs());

    assertThat(rig.ask(metadataServer, create("run/a"), create("run/b"), create("run/c")))
        .containsExactly(new double[] {create, 2 * create, 3 * create}, ROUNDING);
  }

  @Test
  void manyDirectoriesUseAllMetadataServers() {
    double create = micros((double) COSTS.fefs().metadata().createPs());

    double[] times =
        rig.ask(
            metadataServer,
            IntStream.range(0, 100).mapToObj(i -> create(i + "/file")).toArray(Request[]::new));

    assertThat(Arrays.stream(times).filter(time -> time < 1.5 * create).count())
        .isEqualTo(COSTS.fefs().cached().metadataServers());
  }

  @Test
  void oneNodeTooManyOnAFileIsReported() {
    int allowed = COSTS.limits().nodesOnAFile();
    Request[] opens =
        IntStream.rangeClosed(0, allowed)
            .mapToObj(node -> new Meta(MetaOperation.OPEN, Area.CACHE, "input", file, node, 0))
            .toArray(Request[]::new);

    rig.ask(metadataServer, Arrays.copyOf(opens, allowed));
    assertThat(rig.reports(CacheState.LimitExceeded.class)).isEmpty();

    rig.ask(metadataServer, opens[allowed]);
    assertThat(rig.reports(CacheState.LimitExceeded.class).getFirst().text())
        .startsWith("input is open on more than " + allowed + " nodes");
  }
}
