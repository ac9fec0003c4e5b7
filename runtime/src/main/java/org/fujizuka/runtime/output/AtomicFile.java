package org.fujizuka.runtime.output;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.fujizuka.jobs.files.Scratch;
import org.fujizuka.jobs.input.FileErrors;

/** Writes a file so that it is never seen half-written. */
public final class AtomicFile {
  /** The most symbolic links that Linux follows in one path. */
  private static final int MOST_LINKS = 40;

  /** A file's text. */
  @FunctionalInterface
  public interface Content {
    void writeTo(Writer out) throws IOException;
  }

  /** Writes the draft that will take a file's place. */
  @FunctionalInterface
  interface DraftWriter {
    void write(Path draft) throws IOException;
  }

  private AtomicFile() {}

  public static void write(Path file, Content content) {
    try {
      if (isStream(file)) {
        writeText(file, content, StandardOpenOption.APPEND);
      } else {
        replace(target(file), draft -> writeText(draft, content));
      }
    } catch (IOException e) {
      throw FileErrors.cannotWrite(file, e);
    }
  }

  /** Writes bytes to a plain file. */
  public static void writeBytes(Path file, byte[] bytes) {
    try {
      replace(target(file), draft -> Files.write(draft, bytes));
    } catch (IOException e) {
      throw FileErrors.cannotWrite(file, e);
    }
  }

  /** Writes bytes to a plain file, which gets the permissions of another. */
  public static void writeLike(Path file, byte[] bytes, Path model) {
    try {
      replace(
          target(file),
          draft -> {
            Set<PosixFilePermission> permissions = Files.getPosixFilePermissions(model);
            permissions.add(PosixFilePermission.OWNER_WRITE);
            Files.setPosixFilePermissions(Files.write(draft, bytes), permissions);
          });
    } catch (IOException e) {
      throw FileErrors.cannotWrite(file, e);
    }
  }

  private static void writeText(Path file, Content content, OpenOption... options)
      throws IOException {
    try (Writer out = Files.newBufferedWriter(file, options)) {
      content.writeTo(out);
    }
  }

  /** {@code file} is absolute. */
  static void replace(Path file, DraftWriter writer) throws IOException {
    Path draft =
        Files.createDirectories(requireNonNull(file.getParent()))
            .resolve(".fujizuka-" + Long.toHexString(ThreadLocalRandom.current().nextLong()));
    try {
      writer.write(Scratch.watch(draft));
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Scratch.remove(draft);
    }
  }

  /**
   * Whether a file is a device, a pipe or a descriptor such as /dev/stdout. Those are appended to,
   * since a log may be behind them.
   */
  static boolean isStream(Path file) {
    return target(file).startsWith("/proc") || (Files.exists(file) && !Files.isRegularFile(file));
  }

  /** Where a name leads, whether or not a file is there. A descriptor is not followed. */
  static Path target(Path file) {
    Path at = file.toAbsolutePath();
    try {
      for (int links = 0; links < MOST_LINKS && at.getParent() != null; links++) {
        at = at.getParent().toRealPath().resolve(requireNonNull(at.getFileName()));
        if (at.startsWith("/proc") || !Files.isSymbolicLink(at)) {
          break;
        }
        at = at.resolveSibling(Files.readSymbolicLink(at));
      }
      return at;
    } catch (IOException noDirectoryYet) {
      return at;
    }
  }
}
