package org.fujizuka.cluster.connection;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class BuildChecksumTest {
  @Test
  void theSumCoversEveryModuleUpToThisOneWithItsResources() throws IOException {
    List<String> modules =
        Pattern.compile("<module>(.+)</module>")
            .matcher(Files.readString(Path.of("../pom.xml")))
            .results()
            .map(module -> module.group(1))
            .toList();
    assertThat(
            BuildChecksum.sums().keySet().stream().map(name -> name.split("/", -1)[2]).distinct())
        .containsExactlyInAnyOrderElementsOf(modules.subList(0, modules.indexOf("cluster") + 1));
    assertThat(BuildChecksum.sums())
        .containsKeys(
            "org/fujizuka/config/fugaku.conf",
            "org/fujizuka/bridge/abi/functions.txt",
            "org/fujizuka/bridge/source/mailbox.c");
  }
}
