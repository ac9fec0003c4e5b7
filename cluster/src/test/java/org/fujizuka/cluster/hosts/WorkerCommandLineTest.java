package org.fujizuka.cluster.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class WorkerCommandLineTest {
  @Test
  void aWorkerInheritsTheHeapButNoDebuggerOrAgent() {
    List<String> own =
        List.of(
            "-agentlib:jdwp=address=5005",
            "-Xmx2g",
            "-javaagent:coverage.jar",
            "-XX:TieredStopAtLevel=1",
            "-Dname=value");

    assertThat(WorkerCommandLine.options(own, 3))
        .startsWith("-Xmx2g", "-Dname=value", "--add-exports=java.base/jdk.internal.vm=ALL-UNNAMED")
        .contains("-XX:MaxRAMPercentage=" + 75.0 / 3);
  }

  @Test
  void jarsOfABuildToolsLoaderComeBeforeTheClassPath() throws IOException {
    URL[] jars = {Path.of("/my jars/emulator.jar").toUri().toURL()};
    try (URLClassLoader loader = new URLClassLoader(jars, null)) {
      assertThat(WorkerCommandLine.classPath(loader, "boot.jar"))
          .isEqualTo("/my jars/emulator.jar" + File.pathSeparator + "boot.jar");
    }
  }
}
