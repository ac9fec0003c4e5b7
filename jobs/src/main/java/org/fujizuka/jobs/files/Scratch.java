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

/** Temporary files and directories, which go however this JVM ends. Safe from any thread. */
public final class Scratch {
  /** Each is an absolute path, or the number of a session. */
  private static final Set<String> WATCHED = new LinkedHashSet<>();

  private static @Nullable ScratchWatcher watcher;

  private Scratch() {}

  /** Makes a private directory in the place for temporary files, and watches it. */
  public static Path directory(String prefix) throws IOException {
    return watch(Files.createTempDirectory(prefix).toAbsolutePath());
  }

  /** Has a file or a directory removed if the JVM ends before it is forgotten. */
  public static Path watch(Path path) {
    add(path.toAbsolutePath().toString());
    return path;
  }

  /** Has a session's processes killed first, since they could make the files again. */
  public static void watchSession(long leader) {
    add(Long.toString(leader));
  }

  /** For what has been renamed, or is to stay. */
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
      watcher.note("+" + item);
    }
  }

  private static synchronized void drop(String item) {
    if (WATCHED.remove(item) && watcher != null) {
      watcher.note("-" + item);
      if (WATCHED.isEmpty()) {
        watcher.dismiss();
        watcher = null;
      }
    }
  }

  /** Removes one with all that it holds, or says that it cannot. Links are not followed. */
  public static void remove(Path root) {
    delete(root);
    forget(root);
  }

  /** Before an exit, so that whoever waits for it finds nothing left. */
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
