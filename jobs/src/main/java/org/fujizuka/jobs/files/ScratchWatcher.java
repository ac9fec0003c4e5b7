package org.fujizuka.jobs.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A list on disk of what this JVM must not leave behind, and a process that clears it up if the JVM
 * dies. If that process dies too, the user's next run finds the list unlocked and does so.
 *
 * <p>The list only grows, by records that end in a NUL, so a kill cannot leave half a path that
 * would be taken for a whole one.
 */
final class ScratchWatcher {
  private static final String PREFIX = "fujizuka-";
  private static final String SUFFIX = ".scratch";
  private static final AtomicBoolean SWEPT = new AtomicBoolean();

  private @Nullable Path list;
  private @Nullable RandomAccessFile records;
  private @Nullable Process process;

  ScratchWatcher() {
    try (InputStream script =
        requireNonNull(ScratchWatcher.class.getResourceAsStream("scratch-watcher.sh"))) {
      Path made = Files.createTempFile(PREFIX, SUFFIX).toAbsolutePath();
      list = made;
      records = new RandomAccessFile(made.toFile(), "rw");
      var _ = records.getChannel().lock();
      // A session of its own keeps Ctrl-C, and a kill of the whole group, from reaching it.
      ProcessBuilder builder =
          new ProcessBuilder(
                  "setsid",
                  "bash",
                  "-c",
                  new String(script.readAllBytes(), UTF_8),
                  "scratch-watcher",
                  made.toString())
              .directory(new File("/"))
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD);
      builder.environment().clear();
      builder.environment().put("PATH", "/usr/bin:/bin:" + System.getenv("PATH"));
      if (!SWEPT.getAndSet(true)) {
        sweepBeside(made);
      }
      process = builder.start();
    } catch (IOException unwatched) {
      // A run that ends in order needs no watcher, so the lack of one must not stop it.
    }
  }

  /** Appends a record: {@code +} or {@code -}, followed by a path or a session's number. */
  void append(String record) {
    try {
      if (records != null) {
        records.write((record + "\0").getBytes(UTF_8));
      }
    } catch (IOException full) {
      // A list that lacks a record could name what is to stay.
      stop();
    }
  }

  /** Deletes the list and stops the process, once nothing is left to watch. */
  void stop() {
    var _ = list != null && list.toFile().delete();
    if (process != null) {
      process.destroyForcibly().onExit().join();
    }
    try {
      if (records != null) {
        records.close();
      }
    } catch (IOException harmless) {
      // The list has been deleted.
    }
    records = null;
  }

  private static void sweepBeside(Path own) {
    try (DirectoryStream<Path> lists =
        Files.newDirectoryStream(requireNonNull(own.getParent()), PREFIX + "*" + SUFFIX)) {
      for (Path other : lists) {
        if (!other.equals(own)) {
          sweep(other, own);
        }
      }
    } catch (IOException unlisted) {
      // Some hosts let nobody list the temporary directory.
    }
  }

  /**
   * Cleans up after a dead JVM. Another user's list is ignored, since it could name this user's
   * files.
   */
  private static void sweep(Path other, Path own) {
    try {
      if (!Files.isRegularFile(other, LinkOption.NOFOLLOW_LINKS)
          || !Files.getOwner(other, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(own))) {
        return;
      }
      try (FileChannel channel =
          FileChannel.open(
              other,
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              LinkOption.NOFOLLOW_LINKS)) {
        // An empty one may be about to be locked.
        if (channel.size() > 0 && channel.tryLock() != null) {
          pathsIn(new String(Channels.newInputStream(channel).readAllBytes(), UTF_8))
              .forEach(path -> Scratch.delete(Path.of(path)));
          Files.delete(other);
        }
      }
    } catch (IOException | OverlappingFileLockException taken) {
      // Its own watcher, or another run, has come first.
    }
  }

  private static Set<String> pathsIn(String text) {
    Set<String> paths = new HashSet<>();
    for (String record : text.substring(0, text.lastIndexOf('\0') + 1).split("\0", -1)) {
      if (record.startsWith("+/")) {
        paths.add(record.substring(1));
      } else if (record.startsWith("-")) {
        paths.remove(record.substring(1));
      }
    }
    return paths;
  }
}
