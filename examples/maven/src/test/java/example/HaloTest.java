package example;

import static org.fujizuka.junit.JobAssertions.assertThatJob;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.time.Duration;
import org.fujizuka.cluster.Scenario;
import org.fujizuka.junit.FujizukaExtension;
import org.fujizuka.junit.JobDirectory;
import org.fujizuka.tools.compare.Compare;
import org.fujizuka.tools.compare.Comparison;
import org.fujizuka.tools.map.RankMapResult;
import org.fujizuka.tools.map.RankMapSearch;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Builds a Fortran program, holds it to its limits, and tries it under several rank maps. */
@ExtendWith(FujizukaExtension.class)
class HaloTest {
  private static Scenario nodes;

  @BeforeAll
  static void build(JobDirectory jobs) {
    jobs.copyIn(Path.of("src/main/fortran/halo.f90"))
        .compile("mpifrtpx", "-Kfast", "-o", "halo", "halo.f90");
    nodes = jobs.onNodes("4x3x4:torus");
  }

  @Test
  void itFitsDoesNotHangAndIsFastEnough() {
    assertThatJob(nodes.runCommand("./halo"))
        .fitsIn(1L << 30)
        .doesNotHang()
        .takesLessThan(Duration.ofSeconds(5));
  }

  @Test
  void theRankMapThatFollowsItsGridIsTheFastest() {
    Comparison sweep =
        Compare.of(nodes.recorded().submitCommand("./halo"))
            .vary("rank-map-bynode", "YXZ", "XYZ", "XZY")
            .run();
    System.out.println(sweep);
    sweep.writeReport(Path.of("target/rank-maps.html"));
    assertEquals("XYZ", sweep.best().orElseThrow().variant().values().get("rank-map-bynode"));
  }

  @Test
  void aSearchMendsABadRankMap() {
    RankMapResult found =
        RankMapSearch.of(nodes.pjsub("--mpi", "rank-map-bynode=YXZ").submitCommand("./halo")).run();
    assertEquals(1.0, found.hopsAfter(), 1e-3);
    assertTrue(found.savedSeconds() > 0);
  }
}
