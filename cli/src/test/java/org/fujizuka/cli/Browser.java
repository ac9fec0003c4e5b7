package org.fujizuka.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.logging.LoggingPreferences;

/** Headless Chromium, with a report open. */
final class Browser implements AutoCloseable {
  private static final String TORUS = "const chart = echarts.getInstanceByDom(byId('torus'));";
  private static final String COLOURS =
      """
      const first = document.querySelector(arguments[0]);
      const luminance = (colour) => colour.match(/\\d+/g).slice(0, 3)
        .reduce((sum, part, at) => sum + [0.2126, 0.7152, 0.0722][at] * (part / 255) ** 2.2, 0);
      const behind = (each, colour = getComputedStyle(each).backgroundColor) =>
        colour.startsWith("rgba") ? behind(each.parentElement) : luminance(colour);
      """;

  private final ChromeDriver driver;

  Browser() throws IOException {
    LoggingPreferences logs = new LoggingPreferences();
    logs.enable(LogType.BROWSER, Level.WARNING);
    logs.enable(LogType.PERFORMANCE, Level.ALL);
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(onPath("chromium"))
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--window-size=1280,3000");
    if (Files.getAttribute(Path.of("/proc/self"), "unix:uid").equals(0)) {
      // Chromium refuses to start its sandbox as root.
      options.addArguments("--no-sandbox");
    }
    options.setCapability(ChromeOptions.LOGGING_PREFS, logs);
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder().usingDriverExecutable(onPath("chromedriver")).build(),
            options);
  }

  private static File onPath(String command) {
    return Arrays.stream(System.getenv("PATH").split(":", -1))
        .map(folder -> new File(folder, command))
        .filter(File::canExecute)
        .findFirst()
        .orElseThrow(() -> new AssertionError(command + " is needed; ./verify installs it"));
  }

  void open(Path page) {
    driver.get("about:blank");
    var _ = driver.manage().logs().get(LogType.PERFORMANCE);
    driver.get(page.toUri().toString());
  }

  WebElement element(String id) {
    return driver.findElement(By.id(id));
  }

  String text(String id) {
    return element(id).getText();
  }

  int count(String selector) {
    return driver.findElements(By.cssSelector(selector)).size();
  }

  List<String> texts(String selector) {
    return driver.findElements(By.cssSelector(selector)).stream().map(WebElement::getText).toList();
  }

  /** The time that follows a name in one of some elements. */
  double seconds(String selector, String name) {
    String[] words =
        texts(selector).stream()
            .filter(text -> text.startsWith(name))
            .findFirst()
            .orElseThrow()
            .substring(name.length())
            .strip()
            .split(" ", -1);
    return Double.parseDouble(words[0])
        / Math.pow(1000, words.length == 1 ? 0 : List.of("s", "ms", "µs", "ns").indexOf(words[1]));
  }

  void click(String selector) {
    driver.findElement(By.cssSelector(selector)).click();
  }

  Object script(String text, Object... arguments) {
    return driver.executeScript(text, arguments);
  }

  /** Types into the search box, and returns what is found. */
  String find(String words) {
    element("find").clear();
    element("find").sendKeys(words);
    return found();
  }

  /** What the search shows once its index is unpacked. */
  String found() {
    driver.executeAsyncScript("Promise.all(indexes.values()).then(() => setTimeout(arguments[0]))");
    return text("found") + text("find-note");
  }

  /** X and Y of the ring that the torus's chart draws. */
  List<Object> markOnTorus() {
    return List.copyOf(
        (List<?>) script(TORUS + "return chart.getOption().series[1].data[0].slice(0, 2)"));
  }

  void clickMarkOnTorus() {
    List<?> offset =
        (List<?>)
            script(
                TORUS
                    + """
                    byId("torus").scrollIntoView({block: "center"});
                    const [x, y] = chart.convertToPixel("grid", arguments[0]);
                    return [x - chart.getWidth() / 2, y - chart.getHeight() / 2];
                    """,
                markOnTorus());
    new Actions(driver)
        .moveToElement(
            element("torus"),
            ((Number) offset.get(0)).intValue(),
            ((Number) offset.get(1)).intValue())
        .click()
        .perform();
  }

  /** Sets the window's width, and the user's choice of {@code light} or {@code dark}. */
  void emulate(int width, String scheme) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", 3000, "deviceScaleFactor", 1, "mobile", false));
    driver.executeCdpCommand(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
  }

  boolean overlaps(String selector) {
    return (Boolean)
        script(
            """
            const all = [...document.querySelectorAll(arguments[0])].map((each) => each.getBoundingClientRect());
            return all.some((a) => all.some((b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom));
            """,
            selector);
  }

  /** The luminance of what lies behind the first such element, from 0 to 1. */
  double brightness(String selector) {
    return ((Number) script(COLOURS + "return behind(first)", selector)).doubleValue();
  }

  /** The ratio by which WCAG judges the first such element's text. It asks for 4.5. */
  double contrast(String selector) {
    return ((Number)
            script(
                COLOURS
                    + """
                    const both = [luminance(getComputedStyle(first).color), behind(first)];
                    return (Math.max(...both) + 0.05) / (Math.min(...both) + 0.05);
                    """,
                selector))
        .doubleValue();
  }

  void choose(String id, int index) {
    element(id).findElements(By.tagName("option")).get(index).click();
  }

  /** A hash of a chart's pixels. */
  int picture(String id) {
    return driver
        .executeScript(
            "return [...arguments[0].querySelectorAll('canvas')].map(each =>"
                + " each.toDataURL()).join()",
            element(id))
        .hashCode();
  }

  List<String> complaints() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .map(LogEntry::getMessage)
        .toList();
  }

  /** The addresses asked for since the page was opened, its own included. */
  List<String> requests() throws IOException {
    List<String> addresses = new ArrayList<>();
    for (LogEntry entry : driver.manage().logs().get(LogType.PERFORMANCE)) {
      JsonNode event = new ObjectMapper().readTree(entry.getMessage()).path("message");
      if (event.path("method").asText().equals("Network.requestWillBeSent")) {
        addresses.add(event.at("/params/request/url").asText());
      }
    }
    return addresses.stream().filter(address -> !address.startsWith("data:")).toList();
  }

  @Override
  public void close() {
    driver.quit();
  }
}
