package org.fujizuka.cli;

import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fujizuka.cli.compare.Variation;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.FileFaults;
import org.fujizuka.jobs.MpiexecLine;
import org.fujizuka.jobs.Scratch;
import org.fujizuka.protocol.recording.Recording;

/**
 * {@code mpiexec} outside a job, for {@code make check} and CTest: runs its words as a job with one
 * rank a node, or four if they are many, and then prints the ranks' output in their order.
 */
final class DirectMpiexec {
  private static final int SMALL_NODES = 384;
  private static final int MANY_A_NODE = 4;

  private DirectMpiexec() {}

  /** Returns the exit status. */
  static int run(List<String> words) {
    if (words.isEmpty() || MpiexecLine.isQuery(words)) {
      Terminal.say("This is Fujizuka's stand-in for mpiexec. Its manual lists the options.");
      return 0;
    }
    try (Cleanup cleanup = new Cleanup()) {
      HostOptions.Opener opener = new HostOptions().opener();
      List<String> resources = resources(words);
      Path work = cleanup.acquire(DirectMpiexec::directory, Scratch::remove);
      JobReport report = cleanup.within(() -> runJob(words, resources, work, opener, cleanup));
      print(work.resolve("out"), System.out);
      print(work.resolve("err"), System.err);
      report.findings().entries().forEach(new Terminal("fujizuka", report.findings())::show);
      return report.exitStatus();
    } catch (BadInput mistake) {
      Terminal.complain(Mpiexec.PREFIX + mistake.getMessage());
      return Main.REFUSED;
    }
  }

  /** Each program gets nodes of its own, and one that has no {@code -n} gets one. */
  private static List<String> resources(List<String> words) {
    long[] counts =
        MpiexecLine.parse(words, System.getenv(), Path.of("").toAbsolutePath()::resolve, _ -> {})
            .programs()
            .stream()
            .mapToLong(program -> program.ranks().orElse(1))
            .toArray();
    int perNode = Arrays.stream(counts).sum() <= SMALL_NODES ? 1 : MANY_A_NODE;
    long nodes = Arrays.stream(counts).map(count -> Math.ceilDiv(count, perNode)).sum();
    return List.of(
        "-X",
        "-L",
        "elapse=24:00:00,rscgrp=" + (nodes <= SMALL_NODES ? "small" : "large") + ",node=" + nodes,
        "--mpi",
        "max-proc-per-node=" + perNode);
  }

  private static Path directory() {
    try {
      return Scratch.directory("fujizuka-mpiexec-");
    } catch (IOException e) {
      throw FileFaults.cannotWrite(Path.of(System.getProperty("java.io.tmpdir")), e);
    }
  }

  private static JobReport runJob(
      List<String> words,
      List<String> resources,
      Path work,
      HostOptions.Opener opener,
      Cleanup cleanup) {
    // A job does not inherit this variable, even with -X.
    String libraries =
        Optional.ofNullable(System.getenv("LD_LIBRARY_PATH"))
            .map(path -> "export LD_LIBRARY_PATH=" + quoted(path) + "\n")
            .orElse("");
    String call =
        Stream.concat(
                Stream.of("-stdout-proc", work + "/out/rank", "-stderr-proc", work + "/err/rank"),
                words.stream())
            .map(DirectMpiexec::quoted)
            .collect(Collectors.joining(" ", "mpiexec ", "\n"));
    Path script = work.resolve("mpiexec");
    WholeFile.write(script, out -> out.write(libraries + call));
    SiteOptions site = new SiteOptions();
    site.site = System.getenv("FUJIZUKA_SITE");
    Batch batch =
        new Batch(
            site::load,
            Stream.concat(
                    resources.stream(),
                    Stream.of("-o", work + "/script.out", "-e", work + "/script.err"))
                .toList(),
            OptionalLong.empty(),
            new SubJob.Context(
                new Standing(), cleanup, Optional.empty(), Variation.NONE, Recording.OFF));
    batch.submit(script.toString());
    batch.run(opener, Optional.empty());
    return batch.reports().getFirst();
  }

  /** On one line, so that no part of a word is read as a directive or loses its CR. */
  private static String quoted(String word) {
    return "$'"
        + word.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n").replace("\r", "\\r")
        + "'";
  }

  /** The files' names differ only in numbers. */
  private static void print(Path directory, PrintStream stream) {
    if (!Files.isDirectory(directory)) {
      return;
    }
    try (Stream<Path> files = Files.list(directory)) {
      for (Path file :
          files
              .sorted(
                  Comparator.comparing((Path each) -> each.toString().length())
                      .thenComparing(Comparator.naturalOrder()))
              .toList()) {
        Files.copy(file, stream);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
