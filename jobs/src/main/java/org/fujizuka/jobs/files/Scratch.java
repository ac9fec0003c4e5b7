package org.fujizuka.jobs.files;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Temporary files and directories that are removed even if this JVM is killed. Thread-safe. */
public final class Scratch {
  /** Each is an absolute path, or the number of a session. */
  private static final Set<String> WATCHED = new LinkedHashSet<>();

  private static @Nullable ScratchWatcher watcher;

  private Scratch() {}

  /** Makes a private directory in the place for temporary files, and watches it. */
  public static Path directory(String prefix) throws IOException {
    return watch(Files.createTempDirectory(prefix).toAbsolutePath());
  }

  /** Registers a file or directory for removal if the JVM ends before {@link #forget} is called. */
  public static Path watch(Path path) {
    add(path.toAbsolutePath().toString());
    return path;
  }

  /**
   * Registers a session whose processes are killed before the removal, since they could create the
   * files again.
   */
  public static void watchSession(long leader) {
    add(Long.toString(leader));
  }

  /** Stops watching a path that has been renamed or is to be kept. */
  public static void forget(Path path) {
    drop(path.toAbsolutePath().toString());
  }

  public static void forgetSession(long leader) {
    drop(Long.toString(leader));
  }

  private static synchronized void add(String item) {
    if (watcher == null) {
      watcher = new ScratchWatcher();
    }
    if (WATCHED.add(item)) {
      watcher.append("+" + item);
    }
  }

  private static synchronized void drop(String item) {
    if (WATCHED.remove(item) && watcher != null) {
      watcher.append("-" + item);
      if (WATCHED.isEmpty()) {
        watcher.stop();
        watcher = null;
      }
    }
  }

  /** Removes a tree without following links, and prints a message if that fails. */
  public static void remove(Path root) {
    delete(root);
    forget(root);
  }

  /** Removes everything before an exit, so that whoever waits for the exit finds nothing left. */
  public static synchronized void removeAll() {
    List.copyOf(WATCHED).stream().map(Path::of).filter(Path::isAbsolute).forEach(Scratch::remove);
  }

  static void delete(Path root) {
    deleteTree(root);
    if (Files.exists(root, LinkOption.NOFOLLOW_LINKS)) {
      System.err.println("fujizuka: " + root + " could not be removed.");
    }
  }

  private static void deleteTree(Path path) {
    try {
      if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
        // A job may have taken its own rights away.
        File directory = path.toFile();
        var _ =
            directory.setReadable(true)
                && directory.setWritable(true)
                && directory.setExecutable(true);
        try (Stream<Path> children = Files.list(path)) {
          children.toList().forEach(Scratch::deleteTree);
        }
      }
      Files.deleteIfExists(path);
    } catch (IOException | UncheckedIOException stays) {
      // The rest is still removed, and the caller sees that the root remains.
    }
  }
}
