package org.fujizuka.cluster.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.fujizuka.cluster.Emulator;
import org.fujizuka.cluster.Scenario;
import org.fujizuka.cluster.Submission;
import org.fujizuka.cluster.Workers;
import org.fujizuka.cluster.connection.HostPort;
import org.fujizuka.runtime.hosts.Hosts;
import org.fujizuka.runtime.hosts.Parallelism;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(180)
class HostSettingsTest {
  private static List<ProcessHandle> localWorkers() {
    return ProcessHandle.current()
        .children()
        .filter(child -> child.info().command().orElse("").endsWith("/java"))
        .toList();
  }

  @Test
  void closingThisJvmsHostsEvenTwiceFreesTheMetricsPort() throws IOException {
    int port = HostPort.freeOnLoopback().port();
    HostSettings settings = new HostSettings.InThisJvm(new Parallelism(0, 0), OptionalInt.of(port));
    Hosts hosts = settings.open(_ -> {});
    assertThatThrownBy(() -> settings.open(_ -> {})).hasMessageContaining("cannot listen");
    hosts.close();
    hosts.close();
    new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close();
  }

  /** This JVM has no command line on its class path, like a user's. */
  @Test
  void localWorkersGiveTheResultOfOneJvmAndEndWithTheEmulator() {
    Submission job = Scenario.onNodes("4x3x2:torus").submitBuiltin("patterns", "halo", "2", "9000");
    String alone = Scenario.runTogether(List.of(job)).getFirst().digest();
    List<ProcessHandle> before = localWorkers();
    List<ProcessHandle> started = new ArrayList<>();

    try (Emulator emulator = Emulator.open(Scenario.defaults().workers(Workers.local(2)))) {
      assertThat(emulator.run(List.of(job)).getFirst().digest()).isEqualTo(alone);
      started.addAll(localWorkers());
      started.removeAll(before);
    }
    assertThat(started).filteredOn(ProcessHandle::isAlive).isEmpty();
    assertThat(started).hasSizeGreaterThanOrEqualTo(2);
  }

  @Test
  void localWorkersRefuseWhatOnlyAClusterCanDo() {
    assertThatThrownBy(() -> Workers.local(0)).hasMessageContaining("not 0");
    assertThatThrownBy(() -> Workers.local(65)).hasMessageContaining("at most 64");
    assertThatThrownBy(() -> Workers.local(2).insecure()).hasMessageContaining("always use TLS");
    assertThatThrownBy(() -> Workers.local(2).listenOn("localhost", 0))
        .hasMessageContaining("no host");
  }
}
