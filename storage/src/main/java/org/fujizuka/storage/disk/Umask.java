package org.fujizuka.storage.disk;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.fujizuka.storage.posix.FileStat;
import org.fujizuka.storage.posix.Libc;

/**
 * Undoes the effect of the emulator's umask, since a rank has already applied its own to the mode.
 */
final class Umask {
  private static final int OWN = read();

  private Umask() {}

  private static int read() {
    try (Stream<String> lines = Files.lines(Path.of("/proc/self/status"))) {
      return lines
          .filter(line -> line.startsWith("Umask:"))
          .mapToInt(line -> Integer.parseInt(line.replaceAll("\\D", ""), 8))
          .sum();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void undo(String path, int mode, FileStat made) {
    if ((mode & OWN) != 0) {
      Libc.CHMOD.attempt(path, made.permissions() | (mode & OWN));
    }
  }
}
