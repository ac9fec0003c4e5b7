package org.fujizuka.bridge.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.fujizuka.config.Machine;
import org.fujizuka.config.hardware.Pages;
import org.junit.jupiter.api.Test;

class PagingVariablesTest {
  private static final Pages PAGES = Machine.standard().processor().pages();

  @Test
  void byDefaultOnlyTheHeapIsPrepagedAndAllPagesAreLarge() {
    long large = PAGES.largeBytes();
    long mmap = PAGES.mmapThresholdBytes();
    assertThat(read(Map.of()).settings())
        .isEqualTo(
            new PagingSettings(
                PAGES.normalBytes(),
                large,
                large,
                false,
                false,
                true,
                mmap,
                PAGES.trimThresholdBytes(),
                PAGES.topPadBytes(),
                0,
                2 * mmap,
                0));
  }

  @Test
  void turningLargePagesOffIsLikeNotLinkingTheLibrary() {
    PagingSettings off = read(Map.of("XOS_MMM_L_HPAGE_TYPE", "none")).settings();
    assertThat(off).isEqualTo(new PagingVariables(PAGES, Map.of(), false).settings());
    assertThat(off.pageBytes()).isEqualTo(PAGES.normalBytes());
    assertThat(off.prepagesHeap()).isFalse();
  }

  @Test
  void aBadPolicyMeansTheFallbackAndGetsAWarning() {
    PagingVariables variables = read(Map.of("XOS_MMM_L_PAGING_POLICY", "demand"));
    assertThat(variables.settings().prepagesBss()).isTrue();
    assertThat(variables.warnings())
        .containsExactly(
            "XOS_MMM_L_PAGING_POLICY='demand' is not valid, so it means "
                + PAGES.fallbackPolicy()
                + ".");
  }

  @Test
  void anUnknownVariableGetsAWarningAndOneWithoutEffectDoesNot() {
    assertThat(read(Map.of("XOS_MMM_L_COLORING", "0", "XOS_MMM_L_PAGING", "x")).warnings())
        .containsExactly("XOS_MMM_L_PAGING is not a variable of the large page library.");
  }

  @Test
  void nArenasGiveHeapsToNMinusOneThreadsOfAtLeastTwiceTheThreshold() {
    PagingSettings settings =
        read(Map.of(
                "XOS_MMM_L_MAX_ARENA_NUM",
                "12",
                "MALLOC_MMAP_THRESHOLD_",
                "0x400000",
                "XOS_MMM_L_HEAP_SIZE_MB",
                "1"))
            .settings();
    assertThat(settings.threadHeaps()).isEqualTo(12 - 1);
    assertThat(settings.threadHeapBytes()).isEqualTo(2 * 0x400000);
  }

  @Test
  void anArenaThatIsNeverFreedHasNoThresholds() {
    PagingSettings settings = read(Map.of("XOS_MMM_L_ARENA_FREE", "2")).settings();
    assertThat(settings.mmapThresholdBytes()).isEqualTo(Long.MAX_VALUE);
    assertThat(settings.trimThresholdBytes()).isEqualTo(Long.MAX_VALUE);
  }

  @Test
  void theValuesInForceAreListedOnlyOnRequest() {
    assertThat(read(Map.of()).listing()).isEmpty();
    assertThat(read(Map.of("XOS_MMM_L_PRINT_ENV", "on")).listing())
        .contains("XOS_MMM_L_PAGING_POLICY=" + PAGES.policy() + "\n");
  }

  private static PagingVariables read(Map<String, String> environment) {
    return new PagingVariables(PAGES, environment, true);
  }
}
