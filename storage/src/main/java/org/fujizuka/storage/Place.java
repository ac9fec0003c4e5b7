package org.fujizuka.storage;

import static java.util.Objects.requireNonNull;

import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Pattern;
import org.fujizuka.config.Area;
import org.fujizuka.protocol.StorageOrder;

/**
 * A file's area, and its path from that area's top. The cache area's top is the job's directory, so
 * no result depends on where that is.
 */
public record Place(Area area, String path) {
  /** The directory in the job's that stands for {@code /2ndfs}. */
  public static final String SECOND = "2ndfs";

  private static final Path ROOT = Path.of("/");
  private static final Pattern VOLUME = Pattern.compile("/vol\\d{4}(/.*)?", Pattern.DOTALL);
  private static final int MOST_NAME_BYTES = 255;
  private static final int MOST_PATH_LENGTH = 2048;

  /** Throws {@link InvalidPathException} for what no file can be called. */
  public static Place of(StorageOrder.Mounts mounts, String given) {
    Path named = Path.of(mounts.current()).resolve(given).normalize();
    Path path =
        mounts.mounted().keySet().stream()
            .filter(named::startsWith)
            .max(Comparator.comparingInt(String::length))
            .map(
                top ->
                    Path.of(requireNonNull(mounts.mounted().get(top)))
                        .resolve(Path.of(top).relativize(named))
                        .normalize())
            .orElse(named);
    if (given.length() > MOST_PATH_LENGTH
        || String.valueOf(path.getFileName()).getBytes(StandardCharsets.UTF_8).length
            > MOST_NAME_BYTES) {
      throw new InvalidPathException(given, "too long");
    }
    Path job = Path.of(mounts.job());
    return under(Area.LOCAL, Path.of(mounts.local()), path)
        .or(() -> under(Area.SHARED, Path.of(mounts.shared()), path))
        .or(() -> under(Area.DIRECT, job.resolve(SECOND), path))
        .or(() -> job.equals(ROOT) ? Optional.empty() : under(Area.CACHE, job, path))
        .or(() -> under(Area.LOCAL, Path.of("/local"), path))
        .or(() -> under(Area.SHARED, Path.of("/share"), path))
        .or(() -> under(Area.DIRECT, ROOT.resolve(SECOND), path))
        .orElseGet(
            () ->
                new Place(
                    Area.CACHE,
                    (VOLUME.matcher(path.toString()).matches() ? ROOT : job)
                        .relativize(path)
                        .toString()));
  }

  private static Optional<Place> under(Area area, Path top, Path path) {
    return path.startsWith(top)
        ? Optional.of(new Place(area, top.relativize(path).toString()))
        : Optional.empty();
  }

  /** Whether Fugaku may have it as a group's directory, which a job can use without making it. */
  boolean isStanding() {
    return (area == Area.DIRECT && !path.contains("/"))
        || (area == Area.CACHE && path.matches("vol\\d{4}(/[^/]+){0,2}"));
  }

  /** As a job would write it. */
  @Override
  public String toString() {
    return switch (area) {
          case LOCAL -> "/local/";
          case SHARED -> "/share/";
          case DIRECT -> "/" + SECOND + "/";
          case CACHE -> "";
        }
        + path;
  }
}
