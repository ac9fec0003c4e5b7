package org.fujizuka.cluster.connection;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class BuildChecksumTest {
  @Test
  void theSumCoversEveryModuleOfTheModelWithItsResources() {
    assertThat(
            BuildChecksum.sums().keySet().stream().map(name -> name.split("/", -1)[2]).distinct())
        .contains(
            "config",
            "jobs",
            "protocol",
            "actors",
            "storage",
            "mpi",
            "bridge",
            "workloads",
            "cluster");
    assertThat(BuildChecksum.sums())
        .containsKeys(
            "org/fujizuka/config/fugaku.conf",
            "org/fujizuka/bridge/abi/functions.txt",
            "org/fujizuka/bridge/source/mailbox.c");
  }
}
