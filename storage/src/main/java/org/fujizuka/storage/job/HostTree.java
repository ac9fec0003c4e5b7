package org.fujizuka.storage.job;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.fujizuka.config.Area;
import org.fujizuka.protocol.FileFault;
import org.fujizuka.protocol.FileResult;
import org.fujizuka.protocol.HostAnswer;
import org.fujizuka.protocol.HostQuestion;
import org.fujizuka.protocol.StorageOrder;
import org.fujizuka.storage.HostFiles;
import org.fujizuka.storage.Place;
import org.jspecify.annotations.Nullable;

/**
 * Where the areas lie on the submitter's disk.
 *
 * @param job the job's directory, which is the second layer; absent if the job has none
 * @param scratch holds the temporary areas; absent if no script can look at them
 * @param mounted the directory that stands for each of some of the site's paths
 * @param scriptNode the node whose {@code /local} the script sees
 */
public record HostTree(
    Optional<Path> job, Optional<Path> scratch, int scriptNode, Map<String, String> mounted)
    implements HostFiles {
  private static final int MOST_LINKS = 40;
  private static final int MOST_SEARCHED = 100_000;

  /** What shows that a file has been changed. */
  record Stamp(long size, FileTime modified, @Nullable Object key) {
    static Optional<Stamp> of(Path file) {
      try {
        BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
        return Optional.of(new Stamp(now.size(), now.lastModifiedTime(), now.fileKey()))
            .filter(_ -> now.isRegularFile());
      } catch (IOException gone) {
        return Optional.empty();
      }
    }
  }

  public Optional<Path> top(Area area, int node) {
    return switch (area) {
      case CACHE -> job;
      case DIRECT -> job.map(top -> top.resolve(Place.SECOND));
      case SHARED -> scratch.map(top -> top.resolve("share"));
      case LOCAL -> scratch.map(top -> top.resolve(node == scriptNode ? "local" : "local-" + node));
    };
  }

  Optional<Stamp> stamp(String cachedPath) {
    return job.flatMap(top -> Stamp.of(top.resolve(cachedPath)));
  }

  /** Where in the job's directory some files are now, as far as a short search shows. */
  Map<String, Stamp> find(Set<Stamp> wanted) {
    Map<String, Stamp> found = new TreeMap<>();
    try (Stream<Path> all = Files.walk(job.orElseThrow())) {
      all.limit(MOST_SEARCHED)
          .forEach(
              file ->
                  Stamp.of(file)
                      .filter(wanted::contains)
                      .filter(_ -> !Files.isSymbolicLink(file))
                      .ifPresent(
                          stamp ->
                              found.put(job.orElseThrow().relativize(file).toString(), stamp)));
    } catch (IOException | UncheckedIOException unreadable) {
      return found;
    }
    return found;
  }

  StorageOrder.Mounts mounts(Path current) {
    return new StorageOrder.Mounts(
        job.map(Path::toString).orElse("/"),
        current.toString(),
        top(Area.LOCAL, scriptNode).map(Path::toString).orElse("/local"),
        top(Area.SHARED, 0).map(Path::toString).orElse("/share"),
        Map.copyOf(mounted));
  }

  @Override
  public HostAnswer ask(HostQuestion question) {
    Path path =
        top(question.area(), question.node()).map(top -> top.resolve(question.path())).orElse(null);
    if (question.kind() == HostQuestion.Kind.RESOLVE) {
      String name =
          path == null
              ? question.path()
              : resolved(top(question.area(), question.node()).orElseThrow(), 0)
                  .relativize(resolved(path, 0))
                  .toString();
      return new HostAnswer(null, 0, List.of(name), new byte[0]);
    } else if (path == null || !Files.exists(path)) {
      return HostAnswer.failing(
          question.kind() == HostQuestion.Kind.READ ? FileFault.EIO : FileFault.ENOENT);
    }
    try {
      return switch (question.kind()) {
        case STAT ->
            Files.isDirectory(path) || (Files.isRegularFile(path) && Files.isReadable(path))
                ? new HostAnswer(
                    null,
                    Files.isDirectory(path) ? FileResult.DIRECTORY : Files.size(path),
                    List.of(),
                    new byte[0])
                : HostAnswer.failing(FileFault.EACCES);
        case LIST -> new HostAnswer(null, 0, names(path), new byte[0]);
        case READ, RESOLVE ->
            new HostAnswer(null, 0, List.of(), read(path, question.offset(), question.length()));
      };
    } catch (IOException e) {
      return HostAnswer.failing(FileFault.EIO);
    }
  }

  /** Also follows a link to what does not exist yet. */
  private static Path resolved(Path path, int links) {
    try {
      if (Files.exists(path)) {
        return path.toRealPath();
      } else if (Files.isSymbolicLink(path) && links < MOST_LINKS) {
        return resolved(path.resolveSibling(Files.readSymbolicLink(path)), links + 1);
      }
      return resolved(requireNonNull(path.getParent()), links)
          .resolve(path.getFileName())
          .normalize();
    } catch (IOException unreadable) {
      return path.normalize();
    }
  }

  private static List<String> names(Path directory) throws IOException {
    try (Stream<Path> entries = Files.list(directory)) {
      return List.copyOf(entries.map(entry -> String.valueOf(entry.getFileName())).toList());
    }
  }

  static byte[] read(Path file, long offset, int length) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return in.skip(offset) < offset ? new byte[0] : in.readNBytes(length);
    }
  }
}
