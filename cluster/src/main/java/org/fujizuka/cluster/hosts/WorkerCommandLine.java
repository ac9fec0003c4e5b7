package org.fujizuka.cluster.hosts;

import java.io.File;
import java.lang.management.ManagementFactory;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The command that starts a local worker: a JVM with the options and the classes of this one. */
final class WorkerCommandLine {
  private static final int MEMORY_PERCENT = 75;

  /** A worker needs these, though a JVM that only submits can do without them. */
  private static final List<String> REQUIRED =
      List.of(
          "--add-exports=java.base/jdk.internal.vm=ALL-UNNAMED",
          "--enable-native-access=ALL-UNNAMED",
          "--sun-misc-unsafe-memory-access=allow");

  /**
   * A debugger, an agent or a recording would claim this JVM's port or file a second time, and a
   * worker needs the optimising compiler that a submitter does without.
   */
  private static final Pattern NOT_INHERITED =
      Pattern.compile(
          "-(agentlib|agentpath|javaagent|Xrunjdwp|Dcom\\.sun\\.management"
              + "|XX:StartFlightRecording|XX:TieredStopAtLevel).*");

  private WorkerCommandLine() {}

  /** The command, up to its main class, for one of {@code count} workers. */
  static List<String> forOneOf(int count) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(options(ManagementFactory.getRuntimeMXBean().getInputArguments(), count));
    command.add("-cp");
    command.add(
        classPath(LocalWorkerMain.class.getClassLoader(), System.getProperty("java.class.path")));
    command.add(LocalWorkerMain.class.getName());
    return command;
  }

  static List<String> options(List<String> own, int count) {
    List<String> options = new ArrayList<>(own);
    options.removeIf(NOT_INHERITED.asMatchPredicate());
    REQUIRED.stream().filter(option -> !own.contains(option)).forEach(options::add);
    // The workers share the memory, unless -Xmx gives each its heap.
    options.add("-XX:MaxRAMPercentage=" + (double) MEMORY_PERCENT / count);
    options.add("-XX:InitialRAMPercentage=" + (double) MEMORY_PERCENT / 6 / count);
    return options;
  }

  /** A build tool may load the emulator from jars that are not on the JVM's own class path. */
  static String classPath(ClassLoader emulator, String own) {
    return Stream.concat(
            Stream.iterate(emulator, Objects::nonNull, ClassLoader::getParent)
                .filter(URLClassLoader.class::isInstance)
                .flatMap(loader -> Arrays.stream(((URLClassLoader) loader).getURLs()))
                .filter(url -> url.getProtocol().equals("file"))
                .map(WorkerCommandLine::pathOf),
            Stream.of(own))
        .collect(Collectors.joining(File.pathSeparator));
  }

  private static String pathOf(URL file) {
    try {
      return file.toURI().getSchemeSpecificPart();
    } catch (URISyntaxException notEscaped) {
      return file.getPath();
    }
  }
}
