package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A rank's files are the host's own, for its children, its script and other jobs too. */
class RealFilesTest extends WithNativePrograms {
  private static final String HEAD =
      "#PJM -L node=2,elapse=10:00 --llio localtmp-size=4Mi,sharedtmp-size=4Mi\nset -e\n";

  /** Makes ranks believe that the submitter's private folder is out of their reach. */
  private static final String AS_ON_A_FAR_WORKER =
      "FUJIZUKA_PATHS=$'private\\x1f/absent\\x1f/absent\\x1f'$FUJIZUKA_PATHS ";

  private byte[] bytes(String name) throws Exception {
    return Files.readAllBytes(here.directory.resolve(name));
  }

  @Test
  void modesTimesLinksLocksMappingsAndChildrenAreAsOnTheHostInEveryArea() throws Exception {
    build("posix.c", "-O2", "-D_FORTIFY_SOURCE=2", "-Wno-unused-result");
    String onHost =
        shell(
                "mkdir host; gcc -O2 -w -o plain "
                    + SOURCES.resolve("posix.c")
                    + "; ./plain host children")
            .exits(0)
            .text();
    assertThat(onHost).contains("closed by a child.", "Mapped and more.", "富岳 1", "File exists");
    here.script(
            HEAD
                + "mkdir job\n"
                + "for top in job /local /share /2ndfs/group /vol0004/data/group; do\n"
                + "  mpiexec -n 1 ./posix $top children\n"
                + "done\n"
                + AS_ON_A_FAR_WORKER
                + "mpiexec -n 1 ./posix job\n")
        .exits(0);
    for (int launch = 1; launch <= 5; launch++) {
      assertThat(here.read("output.1/0/" + launch + "/stdout." + launch + ".0")).isEqualTo(onHost);
    }
    assertThat(here.read("output.1/0/6/stdout.6.0")).isEqualTo(shell("./plain host").text());
  }

  @Test
  void aMappingThatIsACopyLeavesTheDigestAsItIs() throws Exception {
    build("posix.c", "-Wno-unused-result");
    String launch = "mpiexec -n 1 ./posix .\n";
    assertThat(here.script(HEAD + AS_ON_A_FAR_WORKER + launch).exits(0).field("digest"))
        .isEqualTo(here.script(HEAD + launch).exits(0).field("digest"));
  }

  @Test
  void racesEndTheSameWayOnAnyThreadsAndWorkers() throws Exception {
    build("together.c");
    String race = "mpiexec ./together race\n";
    String head = "#PJM -L node=4x3x2:torus,elapse=10:00\nrm -f log first same counter mapped\n";
    Set<String> results = new HashSet<>();
    for (String options :
        List.of("--threads 1", "--threads 2 --partitions 2", "--local-workers 2")) {
      String far = options.contains("workers") ? AS_ON_A_FAR_WORKER : "";
      Workspace.Run run = here.script(head + far + race, options.split(" ", -1)).exits(0);
      assertThat(here.read("log").lines())
          .hasSize(24)
          .filteredOn(line -> line.endsWith("won"))
          .hasSize(1);
      assertThat(here.read("same").chars().distinct()).hasSize(1);
      assertThat(bytes("counter")).containsExactly(24, 0, 0, 0);
      assertThat(here.read("mapped")).isEqualTo("abcdefghijklmnopqrstuvwx");
      results.add(run.field("digest") + here.read("log") + here.read("same").charAt(0));
    }
    assertThat(results).hasSize(1);
  }

  @Test
  void filesAndSingleWritesCanBeFarLargerThanTheHeap() throws Exception {
    build("together.c", "-O2");
    here.environment.put("FUJIZUKA_HEAP", "128m");
    here.script(HEAD + "mpiexec ./together random 400 200\n").exits(0);
    for (int rank = 0; rank < 2; rank++) {
      LongBuffer words =
          ByteBuffer.wrap(bytes("random." + rank)).order(ByteOrder.nativeOrder()).asLongBuffer();
      long sum = 0;
      while (words.hasRemaining()) {
        sum = sum * 31 + words.get();
      }
      assertThat(words.capacity()).isEqualTo(400 << 17);
      assertThat(here.read("output.1/0/1/stdout.1." + rank))
          .isEqualTo(Long.toHexString(sum) + "\n");
    }
  }

  @Test
  void aClosedCheckpointOutlivesTheEmulator() throws Exception {
    build("together.c");
    here.write("job.sh", HEAD + "mpiexec -n 1 ./together checkpoint\n");
    for (String signal : List.of("KILL", "TERM")) {
      here.write("checkpoint", "step 1\n");
      here.write("input", "as it was\n");
      Process run = here.start(Workspace.LAUNCHER, "run", "job.sh");
      Workspace.await(
          "the checkpoint", () -> Files.deleteIfExists(here.directory.resolve("reached")));
      new ProcessBuilder("bash", "-c", "kill -" + signal + " " + run.pid()).start().waitFor();
      here.finish(run);
      assertThat(here.read("checkpoint") + here.read("input")).isEqualTo("step 2\nas it was\n");
    }
  }

  @Test
  void aLaunchThatStartsAgainDoesNothingTwiceToItsFiles() throws Exception {
    here.program(
        "Steps",
        "",
        """
        try (OpenFile log = mpi.storage().open("log", FileMode.CREATE, FileMode.APPEND)) {
          mpi.storage().open("once." + world.rank(), FileMode.CREATE_NEW).close();
          log.write(Buffer.of(("early " + log.size() + "\\n").getBytes()));
          world.barrier();
          if (world.rank() == 0) mpi.storage().create("reached").close();
          while (world.rank() == 0 && !new java.io.File(args[0]).exists()) Thread.sleep(20);
          world.barrier();
          log.write(Buffer.of("late\\n".getBytes()));
        }
        """);
    here.write(
        "job.sh",
        "#PJM -L node=6x3x2:torus --mpi proc=6\n"
            + "rm -f log once.*; mpiexec Steps.java \"$PWD/gate\"\n");
    RunningWorkers workers = new RunningWorkers();
    try {
      workers.start(here.directory, 2);
      Process run =
          here.start(
              Workspace.LAUNCHER,
              "run",
              "--json",
              "result.json",
              "--retries",
              "1",
              "--cluster",
              workers.get(0).address(),
              "--workers",
              "2",
              "job.sh");
      Workspace.await("the first writes", () -> Files.exists(here.directory.resolve("reached")));
      workers.get(1).signal("TERM");
      workers.get(1).process().waitFor();
      here.write("gate", "");
      Workspace.Run again = here.finish(run).exits(0);
      String log = here.read("log");
      assertThat(again.text()).contains("starts again");
      assertThat(log.lines()).hasSize(12);
      assertThat(here.run("job.sh").field("digest") + here.read("log"))
          .isEqualTo(again.field("digest") + log);
    } finally {
      workers.stop();
    }
  }

  @Test
  void jobsThatRunTogetherAppendToOneFile() throws Exception {
    here.run(Workspace.ROOT.resolve("cli/src/test/resources/cases/shared-results.sh").toString())
        .exits(0);
    assertThat(here.read("results.csv").lines().sorted())
        .containsExactlyElementsOf(IntStream.range(0, 8).mapToObj(part -> "part" + part).toList());
    assertThat(Files.getPosixFilePermissions(here.directory.resolve("results.csv")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @Test
  void aChildSeesTheFileThatItsRankHasClosed() throws Exception {
    here.run(Workspace.ROOT.resolve("cli/src/test/resources/cases/child-sees-file.sh").toString())
        .exits(0);
    assertThat(here.read("child-sees-file.sh.1.out")).isEqualTo("new\n");
  }

  @Test
  void namesAreBytesAndModesFollowTheScriptsUmask() throws Exception {
    build("together.c");
    here.program(
        "Copy",
        "",
        """
        for (String name : mpi.storage().list(".")) mpi.storage().create(name + ".copy").close();
        """);
    here.script(
            HEAD
                + """
                mkdir $'\\x83\\x65' && cd $'\\x83\\x65' && umask 077
                mpiexec -n 1 ../together make $'\\x83\\x66'
                umask 0
                mpiexec -n 1 sh -c '../together make "$0"' $'\\x84\\x66'
                umask 027
                mpiexec -n 1 "$PJM_O_WORKDIR/Copy.java"
                for name in $'\\x83\\x66' $'\\x84\\x66'{,.copy}; do stat -c %a "$name"; done
                """)
        .exits(0);
    assertThat(here.read("job.sh.1.out").lines()).containsExactly("600", "666", "640");
  }

  @Test
  void aFileThatTheScriptMovesIntoPlaceDuringALaunchStays() throws Exception {
    here.program(
        "Log",
        "",
        """
        try (OpenFile file = mpi.storage().create("state")) {
          file.write(Buffer.of("early".getBytes()));
          mpi.compute(20);
          file.write(Buffer.of(" late".getBytes()));
        }
        """);
    here.script(
            HEAD
                + """
                echo precious >new
                mpiexec -n 1 Log.java & sleep 10
                cat state; mv state old; mv new state
                wait
                """)
        .exits(0);
    assertThat(List.of(here.read("job.sh.1.out"), here.read("old"), here.read("state")))
        .containsExactly("early", "early late", "precious\n");
  }

  @Test
  void commandsShareTheTemporaryAreasRoom() throws Exception {
    build("together.c");
    here.script(HEAD + "mpiexec -n 1 ./together fill\n").exits(0);
    assertThat(here.read("output.1/0/1/stdout.1.0")).isEqualTo("3072 of 4096 KiB free\n");
    assertThat(here.script(HEAD + "head -c 5M /dev/zero >/local/f\n").exits(1).text())
        .contains("1.0 MiB more in /local/", "ENOSPC", "localtmp-size");
  }

  @Test
  void aCommandOnAWorkerThatLacksTheJobsFilesEndsTheJobIfItUsesOne() throws Exception {
    build("together.c");
    String far =
        AS_ON_A_FAR_WORKER.replace(
            "$FUJIZUKA_PATHS", "$'mounted\\x1f/data\\x1f/absent\\x1f'$FUJIZUKA_PATHS");
    here.script(HEAD + far + "mpiexec -n 1 ./together run 'uname >/dev/null'\n").exits(0);
    here.write("in", "");
    String elsewhere = "FUJIZUKA_PATHS=${FUJIZUKA_PATHS/job.sh/other.sh}; " + far;
    here.script(HEAD + far + "mpiexec -n 1 ./together run 'cat in'\n").exits(0);
    assertThat(
            here.script(HEAD + elsewhere + "mpiexec -n 1 ./together run 'rm in'\n").exits(1).text())
        .contains("rm used in, but");
    assertThat(here.directory.resolve("in")).exists();
    assertThat(
            here.script(HEAD + far + "mpiexec -n 1 ./together run 'cat /data/in'\n")
                .exits(1)
                .text())
        .contains("cat used /data/in, but its worker cannot see the submitter's files");
  }

  @Test
  void ranksThatStartInLocalAreEachInTheirOwnNodes() throws Exception {
    build("together.c");
    here.program("Make", "", "mpi.storage().create(\"java\" + world.rank()).close();");
    Workspace.Run run =
        here.script(
            HEAD
                + """
                mpiexec mkdir /local/run; top=$PWD; cd /local/run
                mpiexec "$top/together" run 'touch child$PMIX_RANK'
                mpiexec "$top/together" make native
                mpiexec "$top/Make.java"
                mpiexec -std-proc /share/out sh -c 'touch command$PMIX_RANK; "$0/together" make wrapped$PMIX_RANK; cd ..; ls run' "$top"
                cat /share/out.* | xargs; stat -f -c '%b %a' /local; ulimit -s
                mkdir first; cd first; mpiexec true
                """);
    assertThat(here.read("job.sh.1.out").lines())
        .containsExactly(
            "child0 command0 java0 native wrapped0 child1 command1 java1 native wrapped1",
            "1024 1024",
            shell("ulimit -Hs").text().strip());
    assertThat(run.exits(1).text()).contains("/local/run/first is not on every node");
  }

  @Test
  void aLongWriteLosesNoLineOfAnotherProcessAndLeavesNoZerosIfItStops() throws Exception {
    build("together.c", "-Wno-stringop-overread");
    here.write("job.sh", HEAD + "mpiexec -n 1 ./together append; mpiexec -n 1 ./together break\n");
    Process run = here.start(Workspace.LAUNCHER, "run", "job.sh");
    long lines = 0;
    for (; run.isAlive(); lines++) {
      Files.writeString(
          here.directory.resolve("log"),
          "line\n",
          StandardOpenOption.CREATE,
          StandardOpenOption.APPEND);
      LockSupport.parkNanos(50_000);
    }
    here.finish(run).exits(0);
    assertThat(
            here.read("log")
                .lines()
                .collect(Collectors.groupingBy(String::length, Collectors.counting())))
        .isEqualTo(Map.of(4, lines, 99_999, 300L));
    assertThat(here.read("part")).isEqualTo("x".repeat(2 << 20));
  }

  @Test
  void aRankThatDiesAtTheLimitKeepsWhatItHasFlushed() throws Exception {
    build("together.c");
    Workspace.Run run = here.script("#PJM -L elapse=60\nmpiexec ./together log\n").exits(1);
    assertThat(here.read("log").lines()).hasSize(9);
    assertThat(run.json().at("/storage/lost_files")).isEmpty();
  }

  @Test
  void sitePathsResolveHoweverTheScriptComesByThem() throws Exception {
    build("together.c");
    here.write("site data/input", "mounted\n");
    here.write("lib.sh", "save() { echo \"$1\" >/share/saved; }\n");
    Workspace.Run run =
        here.script(
                HEAD
                    + """
                    . /vol0004/apps/oss/spack/share/spack/setup-env.sh
                    . ./lib.sh; save sourced; top=/sha; cat ${top}re/saved
                    echo /local /2ndfs/x $PJM_LOCALTMP $PJM_SHAREDTMP "${0##*/}"
                    mkdir -p /local/a/b /data/group/in/new/dir /vol0004/data/other/run
                    (cd /local/a/b && pwd -P && realpath ../.. && cat ../../../share/saved)
                    ln -s /data/group/in link; cat link/input
                    echo direct >/2ndfs/group/f; echo cached >/vol0004/data/other/run/f
                    tar -C /data/group/in -cf - input | tar -C /local/a -xf -; find /local -type f
                    mpiexec sh -c 'echo $PMIX_RANK >/local/mine; cp together /local/'
                    mpiexec -std-proc /share/out sh -c 'cat /local/mine'; cat /share/out.*
                    mpiexec /local/together make /local/made
                    env PATH=/local:$PATH mpiexec -n 1 together make link/made
                    mkdir /local/bin /local/lib; cp "$(command -v bash)" /local/bin/own-shell
                    printf '#!/local/bin/own-shell -e\\necho "run $1"\\n' >/share/tool; chmod +x /share/tool
                    /share/tool directly; PATH=/share:$PATH env tool by-name
                    echo 'int seven(void) { return 7; }' | gcc -shared -fPIC -xc - -o /local/lib/libseven.so
                    echo 'int seven(void); int main() { return seven(); }' | gcc -xc - -L/local/lib -lseven -o uses
                    LD_LIBRARY_PATH=/local/lib ./uses || echo $?
                    mpiexec sh -c 'rm -r /local/*'; rm /share/*
                    """,
                "--mount",
                "/data/group/in=site data")
            .exits(0);
    assertThat(here.read("job.sh.1.out").lines())
        .containsExactly(
            "sourced",
            "/local /2ndfs/x /local /share job.sh",
            "/local/a/b",
            "/local",
            "sourced",
            "mounted",
            "/local/a/input",
            "0",
            "1",
            "run directly",
            "run by-name",
            "7");
    assertThat(here.read("2ndfs/group/f") + here.read("vol0004/data/other/run/f"))
        .isEqualTo("direct\ncached\n");
    assertThat(here.directory.resolve("site data/new/dir")).isDirectory();
    assertThat(here.directory.resolve("site data/made")).isEmptyFile();
    assertThat(run.text()).doesNotContain("end with the job");
    assertThat(
            here.script(HEAD + "cp together /local; mpiexec /local/together make f\n")
                .exits(1)
                .text())
        .contains("/local/together is not on every node");
  }
}
