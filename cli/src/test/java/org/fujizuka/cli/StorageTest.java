package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** LLIO from job scripts. */
class StorageTest extends InWorkspace {
  /** Totals a profile by the rules of the site's script. */
  private static final String TOTALS =
      """
      /^SIO Infomation/ { on = 1 }
      on && /^(I\\/O|Meta|Resource) / { table = $3 == "NodeTotal" ? $1 " " $2 : ""; next }
      table ~ /^I/ && $3 == "Sum" { us[table] += $6 }
      table ~ /^Meta/ && NF == 3 { us[table] += $3 }
      END { for (table in us) printf "%s=%.0f\\n", table, us[table] }
      """;

  private Map<String, Double> profile(String path, String before) throws Exception {
    here.write("totals.awk", TOTALS);
    here.script(
            "#PJM -L node=1,elapse=30:00 --llio perf,localtmp-size=10Gi\n"
                + before
                + "mpiexec "
                + Workspace.example("WriteAndRead.java")
                + " "
                + path
                + " 100\n")
        .exits(0);
    return here.finish(here.start("sh", "-c", "awk -f totals.awk *.llio_perf && rm *.llio_perf"))
        .exits(0)
        .text()
        .lines()
        .collect(
            Collectors.toMap(
                line -> line.split("=", -1)[0],
                line -> Double.parseDouble(line.split("=", -1)[1]) / 1e6));
  }

  @Test
  void oneRanksProfileIsThatOfTheRealMachine() throws Exception {
    Map<String, Double> cached = profile("data", "");
    Map<String, Double> local =
        profile(
            "$PJM_LOCALTMP/data", "llio_transfer " + Workspace.example("WriteAndRead.java") + "\n");
    assertThat(cached.get("Meta 2ndLayerCache")).isCloseTo(566.8, withinPercentage(25));
    assertThat(cached.get("I/O 2ndLayerCache")).isCloseTo(177.5, withinPercentage(25));
    assertThat(cached.get("I/O LocalTmp")).isZero();
    assertThat(local.get("I/O LocalTmp")).isCloseTo(173.4, withinPercentage(25));
    assertThat(
            cached.values().stream().mapToDouble(each -> each).sum()
                / local.values().stream().mapToDouble(each -> each).sum())
        .isBetween(3.5, 4.7);
    assertThat(here.finish(here.start("stat", "-c", "%s %b", "data")).text())
        .isEqualTo("1073741824 0\n");
  }

  @Test
  void contentsPassBetweenTheScriptAndTheRanksOfEveryLaunch() throws Exception {
    here.program(
        "Copy",
        "",
        """
        if (world.rank() == Integer.parseInt(args[0])) {
          byte[] data = new byte[(int) mpi.storage().size(args[1])];
          mpi.storage().open(args[1]).read(Buffer.of(data));
          mpi.storage().create(args[2]).write(Buffer.of(data));
          mpi.storage().delete(args[1]);
        }
        """);
    Workspace.Run run =
        here.script(
                """
                #PJM -L node=2 --llio localtmp-size=1Gi,sharedtmp-size=1Gi,async-close=on
                set -e
                echo 富岳 >"$PJM_LOCALTMP/a"
                mpiexec Copy.java 0 /local/a /share/b
                echo more >>"$PJM_SHAREDTMP/b"
                mpiexec Copy.java 1 "$PJM_SHAREDTMP/b" /local/c
                ls "$PJM_LOCALTMP"
                mkdir sub && cd sub
                mpiexec ../Copy.java 1 /local/c 結果
                cp 結果 "$PJM_SHAREDTMP/left"
                cat 結果
                """)
            .exits(0);
    assertThat(here.read("job.sh.1.out")).isEqualTo("富岳\nmore\n").isEqualTo(here.read("sub/結果"));
    assertThat(run.text()).contains("end with the job: /share/left.");
  }

  @Test
  void aCommonFileMustFitWhatTheTemporaryAreasLeave() throws Exception {
    Workspace.Run run =
        here.script(
                """
                #PJM -L node=1 --llio localtmp-size=40Gi,sharedtmp-size=40Gi
                truncate -s 7G seven; truncate -s 8G eight
                llio_transfer --sync seven; echo $?
                llio_transfer eight; echo $?
                """)
            .exits(0);
    assertThat(here.read("job.sh.1.out")).isEqualTo("0\n1\n");
    assertThat(here.read("job.sh.1.err"))
        .startsWith("[ERR.] LLIO 2450 llio_transfer Not enough disk space.")
        .contains("eight", "Shrink the temporary areas");
    assertThat(run.json().at("/seconds").asDouble()).isGreaterThan(7);
  }

  @Test
  void temporaryAreasOverTheDocumentedLimitWarnAndFarOverItAreRefused() throws Exception {
    assertThat(
            here.script("#PJM -L node=1\n#PJM --llio localtmp-size=87Gi\ntrue\n").exits(0).text())
        .contains("job.sh:2: warning", "documented limit");
    assertThat(here.run("job.sh", "--llio", "sharedtmp-size=80Gi").exits(2).text())
        .contains("PJM 0049");
  }

  @Test
  void eachCaveatOfACommonFileIsTold() throws Exception {
    here.program(
        "Use",
        "",
        """
        try {
          OpenFile file = mpi.storage().open(args[0]);
          file.read(Buffer.of(new byte[1]));
          file.tryLock();
        } catch (StorageException failed) {
          System.out.print(failed.error());
        }
        """);
    Workspace.Run run =
        here.script(
                """
                #PJM -L node=1,elapse=10:00
                mkdir -p d/e; for f in opened changed deleted early late spare d/e/f; do echo x >$f; done
                mpiexec Use.java opened
                llio_transfer opened absent changed deleted early late
                dir_transfer d
                mpiexec Use.java d/e/f
                rm spare d/e/f || ls spare d/e/f
                echo y >>changed; unlink deleted
                llio_transfer --purge deleted early late
                rm early; sleep 60; rm late
                """)
            .exits(0);
    assertThat(here.read("job.sh.1.err"))
        .contains(
            "LLIO 6452 llio_transfer File was already cached(opened)",
            "LLIO 6451 llio_transfer File does not exist(absent)",
            "cannot remove 'd/e/f'",
            "(deleted). Its copies keep their space");
    assertThat(here.read("job.sh.1.out")).isEqualTo("d/e/f\n");
    assertThat(here.read("output.1/0/2/stdout.2.0")).isEqualTo("EBUSY");
    assertThat(run.text())
        .contains(
            "changed was changed",
            "deleted was deleted",
            "early was changed or deleted within 60 s")
        .doesNotContain("late was");
  }

  @Test
  void manyProcessesStartSlowlyWithoutATransferAndAreToldSo() throws Exception {
    here.program("Idle", "", "");
    String head = "#PJM -L node=8x12x12,rscgrp=large\n";
    Workspace.Run slow = here.script(head + "mpiexec Idle.java\n").exits(0);
    Workspace.Run quick =
        here.script(head + "llio_transfer Idle.java\nmpiexec Idle.java\n").exits(0);
    assertThat(slow.text()).contains("1152 processes took", "Run llio_transfer");
    assertThat(quick.text()).doesNotContain("warning");
    assertThat(slow.json().at("/seconds").asDouble())
        .isGreaterThan(quick.json().at("/seconds").asDouble() + 1.5);
  }

  @Test
  void aProcessOpensOnlySoManyFiles() throws Exception {
    here.program(
        "Keep", "", "for (int i = 0; i < 2000; i++) mpi.storage().create(\"/local/\" + i);");
    assertThat(here.script("#PJM -L node=2\nmpiexec Keep.java\n").exits(1).text())
        .contains("open /local/1024 (EMFILE)", "proc-openfd");
    assertThat(here.run("job.sh", "-L", "proc-openfd=2048").exits(0).text())
        .contains("LLIO allows this job 2048");
  }

  @Test
  void whatIsNotWrittenBackWhenTheJobIsKilledIsListed() throws Exception {
    String script =
        """
        #PJM -L node=1,elapse=10:00 --llio async-close=on -s
        sleep 50
        mpiexec builtin:ior -w -k -b 1m -o small
        mpiexec builtin:ior -w -k -b 4g -t 16m -o large
        sleep 100
        """;
    Workspace.Run run = here.script(script, "-L", "elapse=60").exits(1);
    assertThat(run.field("status")).isEqualTo("elapse-limit");
    assertThat(here.read("job.sh.1.err")).endsWith("these files:\nlarge\n");
    assertThat(Files.size(here.directory.resolve("large"))).isBetween(1L << 30, 3L << 30);
    assertThat(here.directory.resolve("small")).hasSize(1 << 20);

    run =
        here.run("job.sh", "--fail-node", "0@54", "--llio", "uncompleted-fileinfo-path=lost.%j")
            .exits(1);
    assertThat(run.field("status")).isEqualTo("node-failure");
    assertThat(here.read("lost.2")).isEqualTo("large\n");
    assertThat(here.read("job.sh.2.stats")).containsPattern("PJM CODE +: 20");
    assertThat(here.run("job.sh", "--fail-node", "0@110").exits(1).json().at("/storage/lost_files"))
        .isEmpty();
    assertThat(here.refusal("run --fail-node 3 job.sh")).contains("such as 3@12.5");
  }

  @Test
  void theHostsFilesSurviveLinksRenamesAndWritesBesideALaunch() throws Exception {
    here.program(
        "Edit",
        "",
        """
        for (String path : args) {
          if (path.equals("wait")) mpi.compute(20);
          else try (OpenFile file = mpi.storage().open(path, FileMode.CREATE, FileMode.APPEND)) { file.write(Buffer.of(path.getBytes())); }
        }
        """);
    Workspace.Run run =
        here.script(
                """
                #PJM -L node=1,elapse=60 --llio async-close=on
                sleep 20; printf 0 >log; ln -s log latest; ln -s made dangling
                mpiexec Edit.java log latest dangling
                mpiexec Edit.java shared wait & sleep 10; echo script >shared; wait
                mkdir d; cp log d/in; llio_transfer d/in; rm -r d || ls d
                mpiexec builtin:ior -w -k -b 8g -t 16m -o big; mv big d/moved; sleep 100
                """)
            .exits(1);
    assertThat(
            List.of(
                here.read("log"),
                here.read("made"),
                here.read("shared"),
                here.read("job.sh.1.out")))
        .containsExactly("0loglatest", "dangling", "script\n", "in\n");
    assertThat(run.json().at("/storage/lost_files/0").asText()).isEqualTo("d/moved");
  }

  @Test
  void theBenchmarksPrintTheirOriginalsLines() throws Exception {
    Workspace.Run run =
        here.script(
                """
                #PJM -L node=4
                mpiexec builtin:ior -a MPIIO -c -C -b 4m -t 1m -s 2 -e
                mpiexec builtin:mdtest -n 5 -i 2 -d /2ndfs/group/work
                mpiexec builtin:ior -z
                """)
            .exits(1);
    assertThat(here.read("output.1/0/1/stdout.1.0"))
        .matches("Max Write: [\\d.]+ MiB/sec \\([\\d.]+ MB/sec\\)\nMax Read:  .*\n");
    assertThat(here.read("output.1/0/2/stdout.2.0"))
        .containsPattern("File creation +: +[1-9]")
        .contains("Directory removal");
    assertThat(run.text()).contains("'-z' is not modelled");
    assertThat(here.directory.resolve("testFile")).doesNotExist();
  }

  @Test
  void theFittedRatesAreNearThoseMeasured() throws Exception {
    here.compileFully();
    List<String[]> summary =
        here.fujizuka("validate", "--only", "fitted,ior/2ndfs,mdtest/local")
            .exits(0)
            .text()
            .lines()
            .map(line -> line.split(" +", -1))
            .filter(row -> row.length == 6 && row[1].equals("all"))
            .toList();
    assertThat(summary).extracting(row -> row[0]).containsExactly("fitted", "both");
    assertThat(summary)
        .allMatch(row -> Double.parseDouble(row[3]) < 6 && Double.parseDouble(row[5]) < 1.2);
  }
}
