package org.fujizuka.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.fujizuka.jobs.FileFaults;
import org.fujizuka.jobs.JobFiles;
import org.jspecify.annotations.Nullable;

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

  /** Before a run: a mistyped path must not cost it, nor an older result pass for its own. */
  static void prepare(Stream<Path> wanted, List<String> scripts) {
    List<Path> files = wanted.toList();
    files.forEach(file -> requireWritable(file, scripts));
    if (files.stream().map(file -> file.toAbsolutePath().normalize()).distinct().count()
        < files.size()) {
      throw new Usage("Two options name the same file. Give each its own");
    }
    files.stream()
        .filter(file -> Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS))
        .forEach(file -> file.toFile().delete());
  }

  static void requireWritable(Path file, List<String> scripts) {
    Path directory = file.toAbsolutePath().getParent();
    boolean writable =
        Files.exists(file)
            ? !Files.isDirectory(file) && Files.isWritable(file)
            : directory != null && Files.isDirectory(directory) && Files.isWritable(directory);
    if (!writable || scripts.stream().anyMatch(script -> JobFiles.isSame(file, Path.of(script)))) {
      throw new Usage(
          "Cannot write "
              + file
              + ": name a file other than the script, in a directory that exists");
    }
  }

  /**
   * A forgotten argument makes an option take the next file's name, which must not cost that file.
   */
  static void requireReplaceable(@Nullable Path file, String suffix, String start) {
    if (file == null
        || !Files.isRegularFile(file)
        || file.toString().toLowerCase(Locale.ROOT).endsWith(suffix)) {
      return;
    }
    try (InputStream in = Files.newInputStream(file)) {
      if (!start.startsWith(new String(in.readNBytes(start.length()), UTF_8))) {
        throw new Usage(
            file
                + " is another kind of file, and would be lost. Give a name that ends in "
                + suffix);
      }
    } catch (IOException e) {
      throw FileFaults.cannotWrite(file, e);
    }
  }
}
