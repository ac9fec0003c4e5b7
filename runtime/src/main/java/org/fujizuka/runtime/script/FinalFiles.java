package org.fujizuka.runtime.script;

import java.util.Set;
import java.util.stream.Collectors;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.StatsFile;
import org.fujizuka.jobs.files.JobFiles;
import org.fujizuka.runtime.job.JobRun;
import org.fujizuka.runtime.output.AtomicFile;
import org.fujizuka.runtime.shell.Shell;

/** The files that PJM writes when a job has ended. */
final class FinalFiles {
  private FinalFiles() {}

  /** Throws {@link BadInput} if one cannot be written. */
  static void write(Job job, JobRun run, JobFiles files, Shell shell, StatsFile.Usage usage) {
    Set<String> lost = run.totals().storage().lost().keySet();
    if (!lost.isEmpty()) {
      String list =
          lost.stream().map(name -> name.replace('\n', '?')).collect(Collectors.joining("\n"));
      files
          .lostFiles()
          .ifPresentOrElse(
              file -> AtomicFile.write(file, out -> out.write(list + "\n")),
              () -> shell.appendToErrors("LLIO did not finish writing back these files:\n" + list));
    }
    run.storage()
        .perfReport()
        .ifPresent(text -> AtomicFile.write(files.llioPerf(), out -> out.write(text)));
    files
        .stats()
        .ifPresent(file -> AtomicFile.write(file, out -> StatsFile.write(out, job, files, usage)));
  }
}
