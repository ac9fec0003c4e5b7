package org.fujizuka.cluster.remote;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.fujizuka.actors.Partition;
import org.fujizuka.cluster.Scenario;
import org.fujizuka.config.Machine;
import org.fujizuka.jobs.Job;
import org.fujizuka.mpi.Mpi;
import org.fujizuka.protocol.Message;
import org.fujizuka.workloads.Builtins;

/** Names this JVM's model by its classes, since two that differ would give a result of neither. */
final class Build {
  static final String NAME =
      name(
          Machine.class,
          Job.class,
          Message.class,
          Partition.class,
          Mpi.class,
          Builtins.class,
          Scenario.class);

  private Build() {}

  private static String name(Class<?>... modules) {
    CRC32 sum = new CRC32();
    try {
      for (Class<?> module : modules) {
        Path source = Path.of(module.getProtectionDomain().getCodeSource().getLocation().toURI());
        String folder = module.getPackageName().replace('.', '/');
        if (Files.isDirectory(source)) {
          add(source.resolve(folder), sum);
        } else {
          try (FileSystem jar = FileSystems.newFileSystem(source)) {
            add(jar.getPath(folder), sum);
          }
        }
      }
    } catch (IOException | URISyntaxException e) {
      throw new IllegalStateException("Fujizuka's own classes cannot be read", e);
    }
    return HexFormat.of().toHexDigits((int) sum.getValue());
  }

  private static void add(Path folder, CRC32 sum) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      // Some compilers leave out a package-info.
      for (Path file :
          files
              .filter(each -> each.toString().matches(".*(?<!-info)\\.class"))
              .sorted(Comparator.comparing(Path::toString))
              .toList()) {
        sum.update(Files.readAllBytes(file));
      }
    }
  }
}
