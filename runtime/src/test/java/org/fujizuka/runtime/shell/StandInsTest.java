package org.fujizuka.runtime.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.api.Test;

class StandInsTest {
  @Test
  void aStandInReturnsEvenIfItsWakeUpIsLost() throws Exception {
    StandIns standIns = StandIns.create(Set.of(), false, Path.of("unused"));
    Process standIn =
        new ProcessBuilder(standIns.bin().resolve("mpiexec").toString(), "a.out").start();
    try {
      while (standIn.isAlive() && !standIns.hasCalls()) {
        Thread.sleep(10);
      }
      Call call = standIns.takeCalls().getFirst();
      // An answer, all but the byte through the pipe.
      Path wake = standIns.bin().resolveSibling("calls").resolve(call.pid() + ".wake");
      Files.writeString(wake.resolveSibling(call.pid() + ".reply"), "7\n");
      Files.delete(wake);

      assertThat(standIn.waitFor(Duration.ofSeconds(30))).isTrue();
      assertThat(standIn.exitValue()).isEqualTo(7);
    } finally {
      standIn.destroyForcibly();
      standIns.close();
    }
  }
}
