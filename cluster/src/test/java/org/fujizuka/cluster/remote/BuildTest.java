package org.fujizuka.cluster.remote;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class BuildTest {
  @Test
  void theSumCoversEveryModuleOfTheModelWithItsResources() {
    assertThat(Build.sums().keySet().stream().map(name -> name.split("/", -1)[2]).distinct())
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
    assertThat(Build.sums())
        .containsKeys(
            "org/fujizuka/config/fugaku.conf",
            "org/fujizuka/bridge/abi/functions.txt",
            "org/fujizuka/bridge/source/link.c");
  }
}
