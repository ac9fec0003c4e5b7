package org.fujizuka.jobs.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fujizuka.jobs.Submissions.submit;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.JobEnvironment;
import org.fujizuka.jobs.mpiexec.RankPath;
import org.fujizuka.jobs.pjsub.JobId;
import org.fujizuka.jobs.pjsub.SubJobs;
import org.fujizuka.jobs.script.JobScript;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The names of a job's files, and the variables that go with them. */
class JobFilesTest {
  private static final Path HERE = Path.of("/here");
  private static final JobId PLAIN = new JobId(7, SubJobs.Model.NM, 0);

  private static JobFiles files(Job job, String script, JobId id) {
    return JobFiles.of(
        job.options(),
        new JobScript(Path.of(script), new byte[0], false, List.of("bash"), List.of()),
        HERE,
        id);
  }

  @Test
  void aDefaultNameBeginsWithALetterAndIsCut() {
    JobFiles numbered = files(submit("-s"), "1job.sh", PLAIN);

    assertThat(numbered.name()).isEqualTo("1job.sh");
    assertThat(List.of(numbered.out(), numbered.stats().orElseThrow()))
        .containsExactly(HERE.resolve("J1job.sh.7.out"), HERE.resolve("J1job.sh.7.stats"));
    assertThat(files(submit("-s"), "1".repeat(70), PLAIN).err())
        .hasToString("/here/J" + "1".repeat(62) + ".7.err");
  }

  @Test
  void eachFileExpandsItsFields() {
    Job job = submit("-N n -S -o %j[%b] -e %J.%n --spath s%s --llio perf,perf-path=%o+%e");
    JobFiles bulk = files(job, "a.sh", new JobId(100, SubJobs.Model.BU, 10));

    assertThat(List.of(bulk.out(), bulk.err(), bulk.llioPerf()))
        .map(Path::toString)
        .containsExactly("/here/100[10]", "/here/100[10].n", "/here/100[10]+100[10].n");
    assertThat(files(job, "a.sh", new JobId(100, SubJobs.Model.ST, 3)).stats())
        .contains(HERE.resolve("s3"));
  }

  /** Two spawns begin at processes 300 and 310. */
  @ParameterizedTest
  @CsvSource({
    "%04r, 203, 0203.2.203",
    "%04/100r, 203, 0200.2.203",
    "%/100R-%S, 203, 200-0.2.203",
    "%02r, 303, 03@01.2.3@1",
    "%04/100r, 303, 0000@0000.2.3@1",
    "%R-%02S, 311, 1-02.2.1@2",
    "%o-%e, 0, a.sh.7.out-a.sh.7.err.2.0",
    "x%b%s%j%J%m%n%z, 0, x772a.sh%z.2.0"
  })
  void aRanksPathExpandsItsFields(String pattern, int process, String name) {
    RankPath path = new RankPath(HERE, pattern, files(submit("-s"), "a.sh", PLAIN), 2);

    assertThat(path.of(process, new TreeSet<>(List.of(300, 310)))).isEqualTo(HERE.resolve(name));
  }

  private static Map<String, String> environment(String options) {
    Map<String, String> environment =
        new HashMap<>(
            Map.of(
                "MINE",
                "1",
                "LANG",
                "ja",
                "TZ",
                "JST",
                "PATH",
                "/p",
                "LD_LIBRARY_PATH",
                "/l",
                "PJM_BULKNUM",
                "4",
                "PJM_JOBID",
                "4",
                "PJM_COMMENT",
                "said"));
    Job job = submit(options);
    JobEnvironment.apply(job, files(job, "a.sh", PLAIN), environment, "login1");
    return environment;
  }

  @Test
  void aJobInheritsOnlyUnderCapitalX() {
    assertThat(environment("-x GIVEN=2,PJM_STEPNUM=1 --llio perf"))
        .containsAllEntriesOf(
            Map.of(
                "GIVEN",
                "2",
                "PATH",
                "/p",
                "PJM_O_LANG",
                "ja",
                "PJM_O_TZ",
                "JST",
                "PJM_COMMENT",
                "said",
                "PJM_LLIO_PERF_PATH",
                "/here/a.sh.7.llio_perf",
                "PJM_LLIO_UNCOMPLETED_FILEINFO_PATH",
                "/here/a.sh.7.err"))
        .doesNotContainKeys("MINE", "LANG", "TZ", "LD_LIBRARY_PATH", "PJM_STEPNUM", "PJM_O_MAIL");
    assertThat(environment("-X"))
        .containsAllEntriesOf(Map.of("MINE", "1", "PJM_JOBID", "7"))
        .doesNotContainKeys("LD_LIBRARY_PATH", "PJM_BULKNUM", "PJM_LLIO_PERF_PATH");
  }
}
