package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** Gives a class of tests one browser, for the page that each writes to {@code page.html}. */
abstract class WithBrowser extends WithNativePrograms {
  static Browser browser;

  @BeforeAll
  static void startBrowser() throws Exception {
    browser = new Browser();
  }

  @AfterAll
  static void closeBrowser() {
    browser.close();
  }

  void open() {
    browser.open(here.directory.resolve("page.html"));
  }

  /** Runs a text as {@code job.sh}, and opens its report. */
  Workspace.Run report(String script) throws Exception {
    Workspace.Run run = here.script(script, "--report", "page.html").exits(0);
    open();
    return run;
  }

  static void wasQuiet() throws Exception {
    assertThat(browser.complaints()).isEmpty();
    assertThat(browser.requests()).singleElement().asString().endsWith("/page.html");
  }

  static void redraws(String chart, Runnable use) {
    int before = browser.picture(chart);
    use.run();
    assertThat(browser.picture(chart)).as(chart).isNotEqualTo(before);
  }
}
