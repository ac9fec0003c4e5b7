package org.fujizuka.tools.map;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.fujizuka.cluster.Outcome;
import org.fujizuka.cluster.Program;
import org.fujizuka.cluster.Result;
import org.fujizuka.cluster.Scenario;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.tools.map.RankMapResult.Conclusion;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RankMapSearchTest {
  private static final Scenario RING = Scenario.onNodes("24:torus");

  @TempDir Path directory;

  /** Each rank sends 100 MB to the one {@code stride} further on. */
  private static Program shift(int stride) {
    return mpi -> {
      int rank = mpi.world().rank();
      Buffer data = Buffer.ofSize(100_000_000);
      mpi.awaitAll(
          mpi.world().irecv(data, Math.floorMod(rank - stride, 24), 0),
          mpi.world().isend(data, (rank + stride) % 24, 0));
    };
  }

  @Test
  void aRingInAnotherNumberingIsMappedBackAndItsHostfileGivesThatTime() {
    RankMapResult map = RankMapSearch.of(RING.submit(shift(7))).run();
    assertThat(map.conclusion()).isEqualTo(Conclusion.FASTER);
    assertThat(map.hopsBefore()).isGreaterThan(1.5);
    assertThat(map.hopsAfter()).isCloseTo(1, within(1e-3));

    Path file = directory.resolve("ranks");
    map.writeHostfile(file);
    Result mapped = RING.pjsub("--mpi", map.mpiParameters(file)).run(shift(7));
    assertThat(mapped.digest()).isEqualTo(map.after().orElseThrow().digest());
    assertThat(map.savedSeconds())
        .isCloseTo(map.before().programSeconds() - mapped.programSeconds(), within(1e-12));
  }

  @Test
  void aJobThatIsPlacedWellRunsOnlyOnce() {
    RankMapResult map = RankMapSearch.of(RING.submit(shift(1))).run();
    assertThat(map.conclusion()).isEqualTo(Conclusion.NOT_SHORTER);
    assertThat(map.after()).isEmpty();
  }

  @Test
  void theDraftOfTheHostfileIsFoundInTheJobsDirectoryAndRemoved() throws IOException {
    Path own = Files.createDirectory(directory.resolve("a, b"));
    RankMapResult map = RankMapSearch.of(RING.directory(own).submit(shift(7))).run();
    assertThat(map.conclusion()).isEqualTo(Conclusion.FASTER);
    assertThat(own).isEmptyDirectory();
  }

  @Test
  void aJobThatFailsIsNotSearched() {
    RankMapResult map = RankMapSearch.of(RING.submit(mpi -> mpi.abort(1))).run();
    assertThat(map.conclusion()).isEqualTo(Conclusion.FAILED_BEFORE);
    assertThat(map.before().outcome()).isEqualTo(Outcome.FAILED);
    assertThatIllegalStateException().isThrownBy(map::hostfile);
  }

  @Test
  void aScriptWithNoLaunchHasNothingToPlace() throws IOException {
    Path script = Files.writeString(directory.resolve("job.sh"), "#PJM -L node=2\necho\n");
    assertThatIllegalArgumentException()
        .isThrownBy(
            RankMapSearch.of(Scenario.defaults().directory(directory).submitScript(script))::run)
        .withMessageContaining("nothing to place");
  }
}
