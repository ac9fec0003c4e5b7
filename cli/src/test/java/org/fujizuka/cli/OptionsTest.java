package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A slip on the command line costs neither a run nor a file. */
class OptionsTest extends InWorkspace {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "run --reprot out.html job.sh | --reprot is no option of run or of pjsub. The nearest is"
            + " --report",
        "run job.sh -machine k | The nearest is --machine",
        "check --jsno=out job.sh | The nearest is --json",
        "check --report out job.sh | but of run",
        "map --ouptut out job.sh | The nearest is --output",
        "pjsub --rsc-lsit node=2 job.sh | The nearest is --rsc-list",
        "worker --prot 1 | The nearest is --port",
        "chek job.sh | The nearest is check",
        "run --json -L node=2 job.sh | stands where a file's name should"
      })
  void aMistypedOptionIsRefusedWithTheNearest(String words, String expected) throws Exception {
    here.write("job.sh", "touch ran\n");
    assertThat(here.refusal(words)).contains(expected);
    assertThat(here.directory.toFile().list()).containsExactlyInAnyOrder("job.sh", "terminal");
  }

  @Test
  void anArgumentOfPjsubsIsNoOption() throws Exception {
    here.write("job.sh", "true\n");
    here.fujizuka("check", "--comment", "--draft", "-Lnode=1", "--name=a", "-xA=--b", "job.sh")
        .exits(0);
  }

  @Test
  void anOutputReplacesOnlyAFileOfItsOwnKind() throws Exception {
    here.write("job.sh", "true\n");
    Map<String, String> files =
        Map.of(
            "run --json other.sh", "echo kept\n",
            "check --json input.json", "{\"format\": 1, \"steps\": 100}\n",
            "run --trace mesh.json", "{\"cells\": []}\n",
            "run --report index.html", "<!doctype html>\n<title>Mine</title>\n",
            "compare --seeds 1 --csv data.csv", "status,count\n",
            "map --output notes.hostfile", "(see the log)\n");
    for (Map.Entry<String, String> file : files.entrySet()) {
      String name = file.getKey().substring(file.getKey().lastIndexOf(' ') + 1);
      here.write(name, file.getValue());
      assertThat(here.refusal(file.getKey() + " job.sh")).contains(name, "would be lost");
      assertThat(here.read(name)).isEqualTo(file.getValue());
    }
    Files.createSymbolicLink(here.directory.resolve("link"), Path.of("other.sh"));
    assertThat(here.refusal("run --json link job.sh")).contains("would be lost");

    here.write("a", "");
    for (int time = 0; time < 2; time++) {
      here.fujizuka("run", "--json", "a", "--report", "b", "--trace", "c", "job.sh").exits(0);
      here.fujizuka("compare", "--vary", "node=1,2", "--csv", "d", "job.sh").exits(0);
    }
    assertThat(here.refusal("run --trace a job.sh")).contains("a is not a trace");
  }

  @Test
  void whatTheJobOrTheShellWritesUnderTheSameNameIsKept() throws Exception {
    here.write("job.sh", "echo answer >out.json\n");
    assertThat(here.fujizuka("run", "--json", "out.json", "job.sh").exits(2).text())
        .contains("went to out.json.1");
    assertThat(here.read("out.json")).isEqualTo("answer\n");
    assertThat(here.read("out.json.1")).contains("completed");

    here.write("log", "earlier\n");
    for (String stream : List.of("/dev/stdout", "/dev/fd/1")) {
      here.finish(
              here.start(
                  "bash", "-c", "\"$0\" check --json $1 job.sh >>log", Workspace.LAUNCHER, stream))
          .exits(0);
    }
    assertThat(here.read("log")).startsWith("earlier\n").containsPattern("(?s)format.*format");
  }

  @Test
  void mpiexecOutsideAJobLeavesAProgramItsOwnOptions() throws Exception {
    here.program(
        "Say",
        "",
        "System.out.println(world.rank() + \"/\" + world.size() + java.util.List.of(args));");
    assertThat(
            here.fujizuka("mpiexec", "-n", "2", "Say.java", "-n", "999999", "it's\n#PJM")
                .exits(0)
                .text())
        .isEqualTo("0/2[-n, 999999, it's\n#PJM]\n1/2[-n, 999999, it's\n#PJM]\n");
    assertThat(here.fujizuka("mpirun", "Say.java", "-np", "3").exits(0).text())
        .isEqualTo("0/1[-np, 3]\n");
    assertThat(
            here.fujizuka(
                    "mpiexec",
                    "-n",
                    "9",
                    "printenv",
                    "PMIX_RANK",
                    ":",
                    "-n",
                    "3",
                    "sh",
                    "-c",
                    "echo $PJM_NODE; exit 4")
                .exits(1)
                .text())
        .startsWith("0\n1\n2\n3\n4\n5\n6\n7\n8\n12\n12\n12\nfujizuka: error: ");
    assertThat(here.directory.toFile().list()).containsExactlyInAnyOrder("Say.java", "terminal");
  }
}
