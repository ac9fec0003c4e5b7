package org.fujizuka.config.torus;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fujizuka.config.Machine;
import org.junit.jupiter.api.Test;

class PackagingTest {
  private static final Machine FUGAKU = Machine.standard();
  private static final Packaging PACKAGING = FUGAKU.packaging();

  private static Stream<int[]> nodes() {
    Block whole = FUGAKU.topology().whole();
    return IntStream.range(0, whole.nodes()).mapToObj(whole::coordinates);
  }

  /** How many groups there are of each size. */
  private static Map<Long, Long> sizes(Function<int[], Integer> group) {
    return nodes().collect(Collectors.groupingBy(group, Collectors.counting())).values().stream()
        .collect(Collectors.groupingBy(size -> size, Collectors.counting()));
  }

  @Test
  void racksShelvesAndBobsHaveThePublishedCounts() {
    assertThat(sizes(PACKAGING::rack)).isEqualTo(Map.of(384L, 396L, 192L, 36L));
    assertThat(sizes(PACKAGING::shelf)).isEqualTo(Map.of(48L, 3312L));
    assertThat(sizes(PACKAGING::bob)).isEqualTo(Map.of(16L, 9936L));
  }

  @Test
  void ioRolesHaveThePublishedCounts() {
    assertThat(nodes().collect(Collectors.groupingBy(PACKAGING::role, Collectors.counting())))
        .isEqualTo(Map.of("BIO", 9936L, "SIO", 9936L, "GIO", 828L, "CN", 138_276L));
  }

  @Test
  void nodeIdsAreUniqueAndEndInTheRole() {
    Map<String, String> roles =
        nodes().collect(Collectors.toMap(PACKAGING::nodeId, PACKAGING::role));

    assertThat(Stream.of(1, 2, 3, 4).map(last -> roles.get("0x0101000" + last)))
        .containsExactly("BIO", "SIO", "GIO", "CN");
    roles.forEach(
        (id, role) -> {
          assertThat(id.endsWith("01")).isEqualTo(role.equals("BIO"));
          assertThat(id.endsWith("02")).isEqualTo(role.equals("SIO"));
          assertThat(id.endsWith("03") || !role.equals("GIO")).isTrue();
        });
  }
}
