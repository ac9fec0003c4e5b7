package org.fujizuka.cli;

import java.util.Set;
import java.util.stream.Collectors;
import org.fujizuka.cli.shell.Shell;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.JobFiles;
import org.fujizuka.jobs.StatsFile;
import org.fujizuka.runtime.job.JobRun;

/** The files that PJM writes when a job has ended. */
final class EndFiles {
  private EndFiles() {}

  /** Throws {@link BadInput} if one cannot be written. */
  static void write(Job job, JobRun run, JobFiles files, Shell shell, StatsFile.Usage usage) {
    Set<String> lost = run.totals().storage().lost().keySet();
    if (!lost.isEmpty()) {
      String list =
          lost.stream().map(name -> name.replace('\n', '?')).collect(Collectors.joining("\n"));
      files
          .lostFiles()
          .ifPresentOrElse(
              file -> WholeFile.write(file, out -> out.write(list + "\n")),
              () -> shell.appendToErrors("LLIO did not finish writing back these files:\n" + list));
    }
    run.storage()
        .profile()
        .ifPresent(text -> WholeFile.write(files.llioPerf(), out -> out.write(text)));
    files
        .stats()
        .ifPresent(file -> WholeFile.write(file, out -> StatsFile.write(out, job, files, usage)));
  }
}
