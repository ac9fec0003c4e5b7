package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** A user who follows the page's advice gets what it says. */
class AdviceTest extends WithBrowser {
  private static final String BARRIERS = "#PJM -L node=4x3x2:torus\nmpiexec %s Barriers.java\n";

  @Test
  void theAdviceOnTheBarriersAlgorithmGivesTheTimeThatItNames() throws Exception {
    here.program("Barriers", "", "for (int step = 0; step < 200; step++) world.barrier();");
    report(BARRIERS.formatted(""));
    assertThat(browser.text("sections"))
        .as("the gates take no algorithm")
        .contains("What to try")
        .doesNotContain("algorithm");

    Workspace.Run slow =
        report(
            BARRIERS.formatted(
                "-mca coll ^tbi -mca coll_select_barrier_algorithm recursive_doubling"));
    Matcher advice =
        Pattern.compile("Set (-mca coll_select_barrier_algorithm \\w+)\n.* to ([\\d.]+) ms\\.")
            .matcher(browser.text("sections"));
    assertThat(advice.find()).as(browser.text("sections")).isTrue();
    assertThat(
            here.script(BARRIERS.formatted("-mca coll ^tbi " + advice.group(1)))
                .exits(0)
                .programSeconds())
        .isLessThan(0.95 * slow.programSeconds())
        .isCloseTo(Double.parseDouble(advice.group(2)) / 1000, withinPercentage(1));
  }

  @Test
  void theAdvicesCommandsNameTheScriptAndRunAsTheyStand() throws Exception {
    here.write(
        "my 'job'.sh",
        "#PJM -L node=4x3x4:torus\nmpiexec '%s' 1 1000000\n"
            .formatted(Workspace.example("Halo.java")));
    here.run("my 'job'.sh", "--report", "page.html", "-N", "halo").exits(0);
    open();
    assertThat(browser.text("sections"))
        .doesNotContain("SCRIPT")
        .contains("options of this run's command line")
        .contains("fujizuka tune --output 'my '\\''job'\\''.tuned.sh' 'my ");
    String command =
        browser.texts("#sections code").stream()
            .filter(each -> each.startsWith("fujizuka map"))
            .findFirst()
            .orElseThrow();
    assertThat(
            here.finish(here.start("bash", "-c", "'" + Workspace.ROOT + "'/" + command))
                .exits(0)
                .text())
        .contains("rank-map-hostfile");
  }

  @Test
  void aVariantThatIsRefusedHasItsReasonInTheTableTheCsvAndThePage() throws Exception {
    here.write("job.sh", "#PJM -L node=2\nmpiexec builtin:imb PingPong 8\n");
    String text =
        here.fujizuka(
                "compare",
                "job.sh",
                "--vary",
                "node=2,999x3x2",
                "--csv",
                "table.csv",
                "--report",
                "page.html")
            .exits(0)
            .text();
    open();
    String reason = browser.text("reasons");
    assertThat(reason).contains("999x3x2", "PJM ");
    assertThat(text).contains(reason.substring(reason.indexOf("PJM ")));
    assertThat(here.read("table.csv")).contains("reason", "PJM ");
  }
}
