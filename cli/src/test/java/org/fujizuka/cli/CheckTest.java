package org.fujizuka.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.RandomAccessFile;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/** {@code fujizuka check}, on the rules of PJM and the troubles that users have reported. */
class CheckTest extends InWorkspace {
  /**
   * Each row is a script with {@code ;;} for its line ends, then what check must say of it, joined
   * by {@code &&}.
   */
  private static final String RULES =
      """
      #PJM -L node=2x3x2:torus => 12:2x3x2 requested, 12:2x3x2 allocated
      #PJM -L node=3x1x1:torus => 3:3x1x1 requested, 12:2x3x2 allocated, rotated, 9 idle
      #PJM -L node=3x1x1:strict:torus => 3:3x1x1:strict requested, 24:4x3x2:strict allocated
      #PJM -L node=1x1:mesh => 1:1x1:mesh requested, 3:1x3x1:mesh allocated
      #PJM -L node=1x2:mesh => 2:1x2:mesh requested, 3:3x1x1:mesh allocated
      #PJM -L node=2x1:mesh => 2:2x1:mesh requested, 3:1x3x1:mesh allocated
      #PJM -L node=1:torus => 1 requested, 1 allocated
      #PJM -L node=1x1:torus => 12:2x3x2 allocated
      true => accepted && small, for up to 0:01:00 && 1:noncont requested
      #PJM -L node=4x6x16:strict => accepted && taken as a torus
      #PJM -L node=2x2x256:strict,rscgrp=large => accepted && Fugaku may refuse it
      #PJM -L node=2x3x2:strict:mesh => :1: refusal: [ERR.] PJM 0002 pjsub Invalid combination: 'strict' and 'mesh'.
      #PJM -L node=2x3x2:noncont:strict => 'strict' and 'noncont'
      #PJM -L node=12:torus:io-exclusive => PJM 0059
      #PJM -L node=385 => PJM 0057 && rscgrp=large
      #PJM -L node=384,rscgrp=large => PJM 0054
      #PJM -L node=400:mesh,rscgrp=large => PJM 0059
      #PJM -L node=99999999999x99999999999x9 => PJM 0057
      #PJM -L node=2 --mpi proc=97 => PJM 0057
      #PJM -L node=2 --mpi max-proc-per-node=49 => PJM 0057
      #PJM -L node=2 --mpi proc=8,max-proc-per-node=3 => PJM 0054
      #PJM -L node=2x2:mesh --mpi shape=2 => PJM 0004
      #PJM --mpi rank-map-bychip,rank-map-bynode => PJM 0002
      #PJM --mpi rank-map-bychip:XY => takes no order
      #PJM --mpi rank-map-hostfile=none => PJM 0020
      #PJM --llio localtmp-size=87Gi => accepted && documented limit && 87.0 GiB in /local
      #PJM --llio localtmp-size=87Gi,sharedtmp-size=80Gi => PJM 0049
      #PJM –x A=1 => accepted && has no effect
      #PJM -L "freq=2200, eco_state=2" => accepted
      #PJM -L rscgrp=large,node=8x16x8:strict;;#PJM -L node=1024 => :2: warning && the shape is lost
      #PJM -L node=4 --mpi proc=4;;N=8;;mpiexec -n $N ./a.out => accepted, but it would fail && :3: error: [ERR.] PLE 0005
      #PJM -L node=4;;[ -e x ] && mpiexec -n 8 ./a.out => :2: warning: if this line is run
      #PJM -L rscgrp=large,node=1000,elapse=2:00:00 => 1008 nodes are allocated and 1000 used && 16.0 node-hours && cheaper node=960 && no 3D shape
      #PJM -L node=4x4 => buys no locality
      #PJM -L rscgrp=large,node=8x12x12;;mpiexec ./a.out => Run llio_transfer
      #PJM -L rscgrp=ppu2023,elapse=165:00:00 => accepted && are unknown && --site
      #PJM -L rscgrp=large,node=48x69x48;;mpiexec -std-proc out x => limit for large may be below && strain
      #PJM -L node=${NODES} => this is a template: ${NODES} has not been filled in
      #PJM -L vnode=4 => for another machine
      #PJM --omp thread=12 => for another machine
      #PJM -N ../up => has no '/'
      #PJM --bulk => --sparam 0-7
      #PJM --step --sparam sd=maybe => PJM 0004
      #PJM --mpi max-proc-per-node=4;;export OMP_NUM_THREADS=48;;mpirun ./a.out => 4 a node with 12 cores each && Set it to 12
      mpiexec a &;;mpiexec b;;wait => :2: error: [ERR.] PLE 0008
      mpiexec -n 1 a : b => each needs its own -n
      #PJM -L node=2;;mpiexec -n 1 -mca btl_tofu_eager_limit 9000 a : -n 1 b => different MCA parameters
      mpiexec -stdout all a < in => PLE 0605 && Use -stdin
      mpiexec -n $(cat n) a;;eval "x=1"; $(which mpiexec) a => unread  line 1, 2:
      cat >j <<END;;#PJM -L node=9999;;END => accepted && here-document
      #PJM -x PJM_LLIO_GFSCACHE=/vol0003;;. /vol0004/apps/oss/spack/share/spack/setup-env.sh => /vol0004 is not among
      #PJM --llio cn-cache-size=20Gi -L elapse=30:00-2:00:00 => .sh: accepted && for up to 2:00:00
      for i in 1 2; do mpiexec a & done; wait => .sh: accepted && it fails with PLE 0008
      mpiexec a | tee log & mpiexec b => error: [ERR.] PLE 0008
      if false; then mpiexec -n 99 a; fi; mpiexec -n 99 a => error: [ERR.] PLE 0005
      mpiexec -vcoordfile first a &;;mpiexec b;;wait => :2: error: [ERR.] PLE 0008
      mpiexec a &;;mpiexec -vcoordfile first b;;wait => :2: error: [ERR.] PLE 0008
      mpiexec -vcoordfile $(pick) a &;;mpiexec -n $(count) b -vcoordfile x => :2: error: [ERR.] PLE 0008
      for i in 1 2; do mpiexec -vcoordfile v$i a & done; mpiexec b => warning: if an earlier mpiexec still runs
      mpiexec -vcoordfile first a &;;mpiexec -vcoordfile first b => :2: error: [ERR.] PLE 0054
      #PJM -L node=48,elapse=2:00:00;;mpiexec -n 12 a => :1: warning: no command uses 36 of the 48 nodes && 72.0 node-hours && node=12
      #PJM -L node=4;;. /opt/setup-env.sh;;./a.out => no command uses 3 of the 4 nodes && Without mpiexec
      #PJM -L node=4 --mpi proc=2;;mpiexec a => no command uses 2 of the 4
      #PJM -L node=3;;mpiexec -vcoordfile first a &;;mpiexec -vcoordfile second a; wait => no command uses 1 of the 3
      cp in $PJM_LOCALTMP => /local has no space
      """;

  @Test
  void eachRuleGivesItsVerdict() throws Exception {
    List<String> rules = RULES.lines().toList();
    here.write("first", "(0) core=40\n");
    here.write("second", "(1) core=40\n");
    List<String> words = new ArrayList<>(List.of("check", "--json", "result.json"));
    for (int i = 0; i < rules.size(); i++) {
      words.add("rule" + i + "-.sh");
      here.write(words.getLast(), rules.get(i).split(" => ", -1)[0].replace(";;", "\n") + "\n");
    }
    Workspace.Run run = here.fujizuka(words.toArray(String[]::new)).exits(2);
    Map<String, String> said = new HashMap<>();
    String script = "";
    for (String line : run.text().lines().toList()) {
      script = line.startsWith("rule") ? line.substring(0, line.indexOf('-')) : script;
      said.merge(script, line + "\n", String::concat);
    }
    SoftAssertions.assertSoftly(
        softly ->
            IntStream.range(0, rules.size())
                .forEach(
                    i ->
                        softly
                            .assertThat(said.get("rule" + i))
                            .as(rules.get(i))
                            .contains(rules.get(i).split(" => ", -1)[1].split(" && ", -1))));
    assertThat(run.json().at("/jobs/1/status").asText()).isEqualTo("accepted");
    assertThat(run.json().at("/jobs/1/nodes/alloc").asText()).isEqualTo("12:2x3x2");
  }

  @Test
  void whatCannotBeKnownToFailIsNoError() throws Exception {
    List<String> bodies =
        List.of(
            "exit",
            "N=4; N=100 true",
            "N=4; (N=100)",
            "source conf.sh",
            "((N/=25))",
            "let N=N/25",
            "N=(4 8)",
            "declare -i N=2*2",
            "N=$[2*2]",
            "[ -f x ] &&",
            "N=4; mpiexec --version; mpiexec -app file",
            "N=4; mpiexec a & sleep 600");
    List<String> words =
        new ArrayList<>(List.of("check", "-x", "PJM_LLIO_GFSCACHE=/vol0004", "-L", "node=12,"));
    for (String body : bodies) {
      words.add("job" + words.size());
      here.write(words.getLast(), "N=100\n" + body + "\nmpiexec -n $N /vol0403/a.out\n");
    }
    assertThat(here.fujizuka(words.toArray(String[]::new)).exits(0).text())
        .doesNotContain("error", "not among");
  }

  @Test
  void aRealScriptIsAcceptedFromStandardInputAndNothingRuns() throws Exception {
    here.write("precious", "");
    here.write(
        "job.sh",
        """
        #! /bin/bash -eux
        #SBATCH -N 4
        ##PJM -L node=9999
        # PJM -L node=9999
        #PJM --rsc-list "node=4x6x16:torus:strict-io" # 1 ラック
        #PJM -L rscgrp=small -L elapse=00:60:00
        #PJM --mpi "max-proc-per-node=4" --gname hp120279 -m b,e --mail-list a@example.org -S --no-check-directory
        #PJM -x PJM_LLIO_GFSCACHE=/vol0004
        . /vol0004/apps/oss/spack/share/spack/setup-env.sh
        export OMP_NUM_THREADS=12
        rm precious; echo "$(rm precious)"
        llio_transfer ./a.out
        time mpiexec -n ${PJM_MPI_PROC} -stdout-proc ./%n.%j/%/1000R/out ./a.out 2>&1 | tee log
        """);
    Workspace.Run run =
        here.finish(
                here.start(
                    "sh", "-c", "cat job.sh | \"$0\" check --json result.json", Workspace.LAUNCHER))
            .exits(0);
    assertThat(run.json().get("findings")).isEmpty();
    assertThat(run.text())
        .contains(
            "STDIN: accepted",
            "384.0 node-hours",
            "OMP_NUM_THREADS=12",
            "MPI takes",
            "--gname hp120279",
            "line 12:");
    assertThat(here.directory.toFile().list())
        .containsExactlyInAnyOrder("precious", "job.sh", "result.json", "terminal");
  }

  @Test
  void hugeInputIsRefusedInASmallHeap() throws Exception {
    here.environment.put("FUJIZUKA_HEAP", "256m");
    try (RandomAccessFile file =
        new RandomAccessFile(here.directory.resolve("big.sh").toFile(), "rw")) {
      file.setLength(1 << 30);
    }
    here.write("hosts", "(0)\n(1)\n".repeat(5_000_000));
    here.write("job.sh", "#PJM -L node=2 --mpi rank-map-hostfile=hosts\n");
    assertThat(here.fujizuka("check", "big.sh", "job.sh").exits(2).text())
        .contains("over 16 MiB", "at most 8000000 lines");
  }

  @Test
  void aSiteFileReplacesTheGroups() throws Exception {
    here.write(
        "site.conf",
        "site.groups = [{ name = ours, min-nodes = 2, max-nodes = 9, default-nodes = 3, hours ="
            + " 200, modes = [mesh], whole-shelves = false, io-exclusive = true }]");
    here.write("job.sh", "#PJM -L rscgrp=ours,elapse=165:00:00\n");
    assertThat(here.fujizuka("check", "--site", "site.conf", "job.sh").exits(0).text())
        .contains("3:mesh requested")
        .doesNotContain("warning");
    assertThat(here.fujizuka("pjacl").exits(0).text())
        .containsPattern("\\(node=\\) +1 +384 +1\n")
        .containsPattern("localtmp-size=\\) +0Mi +89278Mi +0Mi")
        .containsPattern("pjsub\\(strict-io\\) +enable");
    here.environment.put("FUJIZUKA_SITE", "site.conf");
    assertThat(here.fujizuka("pjacl", "--rg", "ours").exits(0).text())
        .containsPattern("\\(node=\\) +2 +9 +3");
  }

  @Test
  void pjaclJoinsFieldsAndRefusesWhatTheSiteLacks() throws Exception {
    assertThat(here.fujizuka("pjacl", "--data", "--delimiter", ";", "-g", "ours").exits(0).text())
        .contains("\n(node=);1;384;1\n");
    assertThat(here.fujizuka("pjacl", "--ru", "other").exits(2).text())
        .contains("PJM 3297 pjacl Resource unit does not exist: other");
    assertThat(here.fujizuka("pjacl", "--rscgrp", "other").exits(2).text())
        .contains("PJM 3298 pjacl Resource group does not exist: other");
  }

  @Test
  void filesAsUsersSaveThemGiveOneVerdictOrNameTheCause() throws Exception {
    Map<String, String> files =
        Map.of(
            "hosts",
            "(1)\n(0)\n",
            "vcoord",
            "(0) core=40\n(0) core=9\n",
            "tune",
            "# 調整\nbtl_tofu_eager_limit=x\n");
    List<UnaryOperator<String>> ways =
        List.of(
            text -> text,
            text -> "\uFEFF" + text.replace("\n", "\r\n"),
            text -> text.replace(" ", "\t").replace("\n", " \n\n"));
    List<String> words = new ArrayList<>(List.of("check", "--json", "result.json"));
    for (int way = 0; way <= ways.size(); way++) {
      for (Map.Entry<String, String> file : files.entrySet()) {
        Files.write(
            here.directory.resolve(file.getKey() + way),
            way < ways.size()
                ? ways.get(way).apply(file.getValue()).getBytes(UTF_8)
                : file.getValue().getBytes(Charset.forName("Shift_JIS")));
      }
      words.add("job" + way);
      Files.write(
          here.directory.resolve("job" + way),
          "# 計算\n#PJM -L node=2 --mpi proc=4,rank-map-hostfile=hosts%d\nmpiexec -vcoordfile vcoord%<d a\nmpiexec -tune tune%<d a\n"
              .formatted(way)
              .getBytes(Charset.forName(way == 3 ? "Shift_JIS" : "UTF-8")));
    }
    here.write("vcoord", "(0) # 最初\n");
    here.write("commented", "mpiexec -vcoordfile vcoord a\n");
    words.add("commented");
    Workspace.Run run = here.fujizuka(words.toArray(String[]::new)).exits(1);
    assertThat(run.json().at("/jobs/0/findings").toString())
        .contains("no free cores", "btl_tofu_eager_limit");
    assertThat(
            IntStream.range(0, 4)
                .mapToObj(way -> run.json().at("/jobs/" + way + "/findings"))
                .distinct())
        .hasSize(1);
    assertThat(run.text()).contains("vcoord:1: a VCOORD file takes no comment");
  }

  /** In this JVM, since a process for each try would take minutes. */
  @Property(seed = "1", tries = 400)
  void damagedInputAlwaysGetsAVerdict(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    Path directory = Files.createTempDirectory("damaged");
    List<String> rules =
        RULES
            .lines()
            .filter(rule -> !rule.contains("48x69"))
            .map(rule -> rule.split(" => ", -1)[0].replace(";;", "\n"))
            .toList();
    Path lines =
        Files.writeString(
            directory.resolve("lines"),
            damage(
                List.of(
                        "(1)\n(0)\n",
                        "(0) core=4 numanode_assign_policy=simplex\n(1) core=4\n",
                        "a=1\n")
                    .get(random.nextInt(3)),
                random));
    String uses =
        List.of("#PJM -L node=2 --mpi rank-map-hostfile=", "mpiexec -vcoordfile ", "mpiexec -tune ")
                .get(random.nextInt(3))
            + lines
            + (random.nextBoolean() ? " a" : "");
    Path script =
        Files.writeString(
            directory.resolve("job"),
            damage(rules.get(random.nextInt(rules.size())), random)
                + "\n"
                + (random.nextBoolean() ? uses : ""));
    PrintStream out = System.out;
    PrintStream err = System.err;
    ByteArrayOutputStream said = new ByteArrayOutputStream();
    try (PrintStream both = new PrintStream(said, true, UTF_8)) {
      System.setOut(both);
      System.setErr(both);
      int status =
          Main.commandLine()
              .execute(
                  "check",
                  "-L",
                  random.nextBoolean()
                      ? "freq=2000"
                      : damage("elapse=1:00,node=2x3x2:torus", random),
                  script.toString());
      assertThat(status).as("%s", said).isIn(0, 1, 2);
    } finally {
      System.setOut(out);
      System.setErr(err);
      Stream.of(lines, script, directory)
          .forEach(file -> assertThat(file.toFile().delete()).isTrue());
    }
    assertThat(said.toString(UTF_8)).containsAnyOf("accepted", "refusal").doesNotContain("\tat ");
  }

  private static String damage(String text, Random random) {
    List<String> junk =
        List.of(
            "",
            "",
            "'",
            "\"",
            "\\",
            "$(",
            "${",
            "<<",
            ",",
            ":",
            "=",
            "x",
            "-",
            " ",
            "\n",
            "\r",
            "0",
            "99999999999999999999",
            "富",
            "\0",
            ")",
            "&",
            "`");
    StringBuilder damaged = new StringBuilder(text);
    for (int blow = random.nextInt(4); blow > 0; blow--) {
      int at = random.nextInt(damaged.length() + 1);
      damaged.replace(at, at + random.nextInt(3), junk.get(random.nextInt(junk.size())));
    }
    return damaged.toString();
  }
}
