package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Finding a rank, a node or a link on the page, and reading the page anywhere. */
class FindTest extends WithBrowser {
  @Test
  void theSlowestOf3072RanksIsFoundWithItsNodeAndCoordinates() throws Exception {
    here.program("Slow", "", "mpi.compute(world.rank() == 2741 ? 3 : 1);\nworld.barrier();");
    report(
        "#PJM -L node=8x12x8:torus,rscgrp=large\n"
            + "#PJM --mpi max-proc-per-node=4\n"
            + "mpiexec Slow.java\n");
    // Four ranks share a node, and 685 = 5 + 8 x (1 + 12 x 7).
    Matcher row =
        Pattern.compile("the slowest rank 2741 (0x\\w{8}) \\(5,1,7\\) 3.00 s")
            .matcher(browser.text("launch-sections"));
    assertThat(row.find()).as(browser.text("launch-sections")).isTrue();
    for (String words : List.of("slowest", "2741", "Rank 2741", "２７４１")) {
      assertThat(browser.find(words))
          .startsWith("rank 2741")
          .contains(row.group(1), "(5,1,7)", "3 s");
    }
    int slow = browser.picture("found-timeline");
    assertThat(browser.find("2740")).startsWith("rank 2740");
    assertThat(browser.picture("found-timeline")).isNotEqualTo(slow);
    for (String words : List.of(row.group(1), "(5, 1, 7)")) {
      assertThat(browser.find(words))
          .startsWith("node " + row.group(1))
          .contains("rank 2740, rank 2741, rank 2742, rank 2743");
    }
    assertThat(browser.find("3072")).contains("no such rank");
    browser.click("#causes .findable");
    assertThat(browser.found()).startsWith("rank 2741");
    wasQuiet();
  }

  @Test
  void theBusiestLinkIsMarkedOnTheTorusAndAClickOnTheMarkFindsIt() throws Exception {
    here.program(
        "Pair",
        "",
        """
        // These are the neighbours (1,2,3) and (2,2,3).
        if (world.rank() == 81) world.send(Buffer.ofSize(50_000_000), 82, 0);
        if (world.rank() == 82) world.recv(Buffer.ofSize(50_000_000), 81, 0);
        """);
    report("#PJM -L node=4x6x4:torus\nmpiexec Pair.java\n");
    assertThat(browser.text("torus-mark")).contains("at Z = 3");
    assertThat(browser.markOnTorus()).containsExactly(1L, 2L);
    browser.clickMarkOnTorus();
    assertThat(browser.found())
        .startsWith("link " + browser.texts("#busiest .findable").getFirst())
        .contains("(1,2,3)");
    assertThat(browser.find("busiest")).startsWith("link ").contains("(1,2,3)");
    wasQuiet();
  }

  @Test
  void thePageIsLegibleInANarrowWindowAndInTheDark() throws Exception {
    here.script(
            "#PJM -L node=4x3x2:torus\nmpiexec builtin:patterns alltoall 1 100000\n",
            "--report",
            "page.html",
            "-N",
            "ocean海洋大循環モデルの長い名前")
        .exits(0);
    try {
      for (String scheme : List.of("light", "dark")) {
        browser.emulate(700, scheme);
        open();
        assertThat(browser.text("title")).contains("海洋大循環");
        assertThat(
                browser.script(
                    "return document.documentElement.scrollWidth <= innerWidth && innerWidth"))
            .isEqualTo(700L);
        assertThat(browser.overlaps("#split-legend > span, #split, #facts > div")).isFalse();
        for (String texts :
            List.of("h1 > #title", ".note", "#causes li", "td", "th", "code", ".findable")) {
          assertThat(browser.contrast(texts)).as("%s in the %s", texts, scheme).isGreaterThan(4.5);
        }
        assertThat(browser.brightness("section") < 0.5).isEqualTo(scheme.equals("dark"));
        assertThat(
                browser.script(
                    "return echarts.getInstanceByDom(byId('hops')).getOption().textStyle.color ==="
                        + " getComputedStyle(document.body).getPropertyValue('--text')"))
            .isEqualTo(true);
      }
      wasQuiet();
    } finally {
      browser.emulate(1280, "light");
    }
  }
}
