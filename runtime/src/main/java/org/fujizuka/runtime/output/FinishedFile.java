package org.fujizuka.runtime.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file of a job's output as it was when the job last wrote it. A later run may write over it. */
public record FinishedFile(Path path, long modifiedMillis, long bytes) {
  public static FinishedFile asItIs(Path path) {
    File file = path.toFile();
    return new FinishedFile(path, file.lastModified(), file.length());
  }

  /**
   * Reads it, and throws rather than return what is no longer this job's. It need not be valid
   * UTF-8.
   */
  public String read() {
    if (!equals(asItIs(path))) {
      throw new IllegalStateException(
          path
              + " has been changed or removed since the job wrote it. Read it earlier, or give each"
              + " run its own file.");
    }
    try {
      return bytes == 0 ? "" : new String(Files.readAllBytes(path), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
