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
import java.util.logging.Level;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.logging.LoggingPreferences;

/** Headless Chromium, with a report open. */
final class Browser implements AutoCloseable {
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
