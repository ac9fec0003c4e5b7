package org.fujizuka.runtime.spool;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.fujizuka.jobs.pjsub.JobId;
import org.fujizuka.jobs.pjsub.JobIdRange;

/** Waits for the jobs in a spool, or deletes them. */
public final class SpoolControl {
  private static final long POLL_NANOS = 100_000_000;

  private final Spool spool;

  public SpoolControl(Spool spool) {
    this.spool = spool;
  }

  /** The jobs and sub-jobs that have one of these IDs. */
  public List<SpoolEntry.Row> named(List<JobIdRange> ids) {
    return SpooledJob.of(spool.entries()).stream().flatMap(job -> job.named(ids).stream()).toList();
  }

  /** Waits until all of them have ended, or only one, and until those have their results. */
  public void await(List<JobIdRange> ids, boolean anyOne) {
    while (!isDone(named(ids), anyOne)) {
      LockSupport.parkNanos(POLL_NANOS);
    }
    // A submission's result is written after its last job's state.
    named(ids).stream()
        .map(SpoolEntry.Row::entry)
        .distinct()
        .filter(
            entry ->
                entry.rows().stream().allMatch(row -> row.isOver() && !entry.isDeleted(row.id())))
        .forEach(SpoolControl::await);
  }

  private static boolean isDone(List<SpoolEntry.Row> rows, boolean anyOne) {
    return rows.stream().allMatch(SpoolEntry.Row::isOver)
        || (anyOne && rows.stream().anyMatch(SpoolEntry.Row::isOver));
  }

  private static void await(SpoolEntry entry) {
    while (entry.process().isPresent()) {
      LockSupport.parkNanos(POLL_NANOS);
    }
  }

  /**
   * Deletes the last first, or it would start when the one before it ends. With {@code hidden},
   * those that still wait stay out of the history.
   */
  public void delete(List<SpoolEntry.Row> rows, String reason, boolean hidden) {
    rows.forEach(
        row -> row.entry().markDeleted(row.id(), reason, hidden && row.state().equals("QUE")));
    for (SpoolEntry entry :
        rows.reversed().stream().map(SpoolEntry.Row::entry).distinct().toList()) {
      List<SpoolEntry.Row> live = entry.rows().stream().filter(row -> !row.isOver()).toList();
      if (live.stream().allMatch(row -> entry.isDeleted(row.id()))) {
        entry.process().ifPresent(ProcessHandle::destroy);
        await(entry);
      } else {
        live.stream()
            .map(SpoolEntry.Row::id)
            .filter(entry::isDeleted)
            .forEach(id -> kill(entry, id));
      }
    }
  }

  /** The parts of a bulk job share one emulator, and their processes differ by a variable. */
  private static void kill(SpoolEntry entry, JobId id) {
    entry.process().stream()
        .flatMap(ProcessHandle::descendants)
        .filter(process -> isOf(process, id))
        .toList()
        .forEach(ProcessHandle::destroyForcibly);
  }

  private static boolean isOf(ProcessHandle process, JobId id) {
    try {
      return ("\0" + Files.readString(Path.of("/proc/" + process.pid() + "/environ"), ISO_8859_1))
          .contains("\0PJM_SUBJOBID=" + id + "\0");
    } catch (IOException gone) {
      return false;
    }
  }
}
