package org.fujizuka.bridge.posix;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** A process's working directory, and which of its paths are the job's. */
public final class Paths {
  /** These hold the host's own files: libraries, devices and settings. */
  private static final Pattern OF_HOST =
      Pattern.compile(
          "/((proc|sys|dev|etc|usr|lib(32|64)?|s?bin|run|var|opt|snap|nix)(/.*)?)?",
          Pattern.DOTALL);

  private final List<String> modelled;
  private Path current;

  /** All under the {@code modelled} directories is the job's, wherever they lie. */
  public Paths(Path current, List<String> modelled) {
    this.current = current;
    this.modelled = modelled;
  }

  public Path resolve(String path) {
    return current.resolve(path).normalize();
  }

  public boolean isModelled(Path path) {
    return !OF_HOST.matcher(path.toString()).matches()
        || modelled.stream().anyMatch(top -> !top.equals("/") && path.startsWith(top));
  }

  void enter(Path directory) {
    current = directory;
  }
}
