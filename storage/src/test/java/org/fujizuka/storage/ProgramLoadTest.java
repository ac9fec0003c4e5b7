package org.fujizuka.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.fujizuka.storage.Steps.MIB;
import static org.fujizuka.storage.Steps.ROUNDING;
import static org.fujizuka.storage.Steps.clientCopy;
import static org.fujizuka.storage.Steps.fromFefs;
import static org.fujizuka.storage.Steps.lookup;
import static org.fujizuka.storage.Steps.ssdRead;
import static org.fujizuka.storage.Steps.ssdWrite;

import java.util.List;
import java.util.stream.IntStream;
import org.fujizuka.actors.server.Server;
import org.fujizuka.config.storage.Area;
import org.fujizuka.config.units.Picos;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.placement.ProcessSlots;
import org.fujizuka.protocol.StorageMessage.Read;
import org.fujizuka.protocol.storage.Attributes;
import org.fujizuka.protocol.storage.CacheState;
import org.fujizuka.protocol.storage.FileId;
import org.fujizuka.protocol.storage.StorageSetup;
import org.fujizuka.storage.file.FileNumbers;
import org.junit.jupiter.api.Test;

/** Works through the example of docs/model/start-up.md: 384 nodes start an 8 MiB program. */
class ProgramLoadTest {
  private static final String NODES = "-L node=4x6x16:torus";
  private static final long BYTES = 8 * MIB;
  private static final FileId COMMON = new FileId(Area.CACHE, 1, 0, 0);

  @Test
  void mpiexecTakesAPowerOfTheNumberOfNodes() {
    Job job = StorageRig.submit(NODES);

    assertThat(Picos.toSeconds(job.startUpPs(ProcessSlots.on(job.allocation().nodes()))))
        .isCloseTo(1.0 + 0.115 * Math.pow(384, 0.46), within(1e-9))
        .isCloseTo(2.776, within(0.0005));
  }

  @Test
  void moreProcessesOnTheSameNodeStartNoSlower() {
    assertThat(StorageRig.submit(NODES).startUpPs(ProcessSlots.on(new int[48])))
        .isEqualTo(Picos.ofSeconds(1.0 + 0.115));
  }

  @Test
  void allNodesQueueAtTheOneSsdThatCachesTheProgram() {
    Attributes program = new Attributes(FileNumbers.program("a.out"), BYTES, 0);
    StorageRig rig = new StorageRig(NODES, new StorageSetup.LoadProgram(program), List.of());

    assertThat(rig.transfer())
        .isCloseTo(
            lookup() + fromFefs(BYTES) + ssdWrite(BYTES) + 383 * ssdRead(BYTES) + clientCopy(BYTES),
            ROUNDING)
        .isCloseTo(706_200, within(50.0));
    assertThat(rig.received(Server.GIO, Read.class)).hasSize(1);
  }

  @Test
  void eachSioServesACommonFileToItsSixteenNodes() {
    List<CacheState.Span> copy = List.of(new CacheState.Span(COMMON, 0, BYTES, false));
    StorageRig rig =
        new StorageRig(
            NODES,
            new StorageSetup.LoadProgram(new Attributes(COMMON, BYTES, 0)),
            IntStream.range(0, 384 / 16)
                .mapToObj(sio -> new CacheState.SioCache(sio, copy))
                .toList());

    assertThat(rig.transfer())
        .isCloseTo(10 + 16 * ssdRead(BYTES) + clientCopy(BYTES), ROUNDING)
        .isCloseTo(34_050, within(5.0));
  }

  @Test
  void aCommonFileIsReadFromFefsOnceAndPassedDownABinaryTree() {
    StorageRig rig =
        new StorageRig(
            NODES,
            new StorageSetup.CopyToSios(List.of(new Attributes(COMMON, BYTES, 0))),
            List.of());

    rig.transfer();

    assertThat(rig.received(Server.GIO, Read.class)).hasSize(1);
    assertThat(rig.sent)
        .filteredOn(each -> Server.number(each.to()) == Server.SIO)
        .hasSize(384 / 16 - 1)
        .allMatch(
            each -> rig.layout.sioIndex(each.to()) == (rig.layout.sioIndex(each.from()) - 1) / 2);
  }
}
