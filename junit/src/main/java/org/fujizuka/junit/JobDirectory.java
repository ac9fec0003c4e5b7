package org.fujizuka.junit;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.stream.Stream;
import org.fujizuka.cluster.Compilers;
import org.fujizuka.cluster.Scenario;
import org.fujizuka.cluster.Submission;
import org.fujizuka.jobs.files.Scratch;

/** A test's own directory, in which it builds programs and runs jobs. */
public final class JobDirectory {
  private final Path path;

  private JobDirectory(Path path) {
    this.path = path;
  }

  static JobDirectory create() {
    try {
      return new JobDirectory(Scratch.directory("fujizuka-test-"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Path path() {
    return path;
  }

  /** Copies files here under their own names, and directories with all that they hold. */
  public JobDirectory copyIn(Path... sources) {
    for (Path source : sources) {
      Path top = source.toAbsolutePath().normalize();
      Path copy = path.resolve(requireNonNull(top.getFileName()));
      try (Stream<Path> files = Files.walk(top, FileVisitOption.FOLLOW_LINKS)) {
        for (Path file : files.toList()) {
          Files.copy(file, copy.resolve(top.relativize(file)), StandardCopyOption.COPY_ATTRIBUTES);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return this;
  }

  /** Runs a compiler wrapper or {@code make} here, as {@link Compilers#run} does. */
  public JobDirectory compile(String... command) {
    var _ = Compilers.run(path, command);
    return this;
  }

  /** A job that runs here, on nodes that are written as after {@code -L node=}. */
  public Scenario onNodes(String nodes) {
    return Scenario.onNodes(nodes).directory(path);
  }

  /** A job that runs here, and leaves its nodes to its script. */
  public Scenario scenario() {
    return Scenario.defaults().directory(path);
  }

  /**
   * A script that has been copied here, for {@link JobAssertions#assertThatJob(Submission)} to run.
   */
  public Submission script(String name) {
    return scenario().submitScript(Path.of(name));
  }

  void keep() {
    Scratch.forget(path);
  }

  void remove() {
    Scratch.remove(path);
  }
}
