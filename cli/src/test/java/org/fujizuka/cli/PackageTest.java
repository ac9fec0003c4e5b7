package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PackageTest extends InWorkspace {
  @Test
  void theArchiveWithItsJdkRunsAJobWhereItWasMovedToAndWithNoJava() throws Exception {
    here.finish(here.start(Workspace.ROOT.resolve("package").toString(), "dist")).exits(0);
    here.environment.remove("JAVA_HOME");
    String script =
        """
        set -e
        tar -tf dist/fujizuka-*[0-9].[0-9].tar.gz | cut -d/ -f2 | sort -u | xargs
        tar -xf dist/*-linux-*.tar.gz
        mv fujizuka-* moved
        mkdir path
        ln -s /usr/bin/* path
        rm -f path/{java,javac,mvn,gcc}
        PATH=$PWD/path moved/fujizuka run --json result.json moved/examples/ring.sh
        rm -r path
        cat moved/.build/stamp
        """;
    assertThat(here.finish(here.start("bash", "-c", script)).exits(0).text())
        .startsWith("README.md bench bin docs examples fujizuka lib scripts\n")
        .contains("sum=1128")
        .endsWith("/moved/jdk\n")
        .doesNotContain("slower");
  }
}
