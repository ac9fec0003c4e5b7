package org.fujizuka.bridge.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the source line of an address in a program that has debug information. One launch's ranks
 * share it.
 */
public final class SourceLines {
  private record Site(Path file, long address) {}

  private final Map<Site, String> known = new ConcurrentHashMap<>();

  /**
   * Returns the place of the call before a return address as {@code name:line}, or an empty string.
   */
  public String before(Path file, long returnAddress) {
    return known.computeIfAbsent(new Site(file, returnAddress - 1), SourceLines::find);
  }

  private static String find(Site site) {
    try {
      Process tool =
          new ProcessBuilder(
                  "addr2line", "-s", "-e", site.file().toString(), Long.toHexString(site.address()))
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      Matcher line =
          Pattern.compile("[^?\\n]+:[1-9]\\d*")
              .matcher(new String(tool.getInputStream().readAllBytes(), UTF_8));
      return line.lookingAt() ? line.group() : "";
    } catch (IOException noBinutils) {
      return "";
    }
  }
}
