package org.fujizuka.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.fujizuka.jobs.FileFaults;

/** Writes a file so that it is never seen half-written. */
final class WholeFile {
  /** A file's text. */
  @FunctionalInterface
  interface Content {
    void writeTo(Writer out) throws IOException;
  }

  private WholeFile() {}

  static void write(Path file, Content content) {
    // Renaming onto a link or a device, such as /dev/stdout, would replace it.
    boolean inPlace =
        Files.isSymbolicLink(file) || (Files.exists(file) && !Files.isRegularFile(file));
    Path draft = inPlace ? file : file.resolveSibling(".fujizuka-" + ProcessHandle.current().pid());
    try {
      Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
      try (Writer out = Files.newBufferedWriter(draft)) {
        content.writeTo(out);
      }
      Files.move(draft, file, StandardCopyOption.REPLACE_EXISTING);
    } catch (IOException e) {
      var _ = !inPlace && draft.toFile().delete();
      throw FileFaults.cannotWrite(file, e);
    }
  }
}
