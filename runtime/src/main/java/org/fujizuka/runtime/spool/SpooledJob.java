package org.fujizuka.runtime.spool;

import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.fujizuka.jobs.pjsub.JobIdRange;
import org.fujizuka.jobs.pjsub.SubJobs;

/** All in the spool that has one ID: one submission, or for a step job one for each step. */
public record SpooledJob(int number, SubJobs.Model model, List<SpoolEntry> entries) {
  /** Groups entries into jobs, in the order of their IDs. */
  static List<SpooledJob> of(List<SpoolEntry> entries) {
    return entries.stream()
        .collect(
            Collectors.groupingBy(entry -> entry.id().number(), TreeMap::new, Collectors.toList()))
        .entrySet()
        .stream()
        .map(
            each ->
                new SpooledJob(
                    each.getKey(), each.getValue().getFirst().id().model(), each.getValue()))
        .toList();
  }

  public static List<SpooledJob> ofUser() {
    return of(Spool.ofUser().entries());
  }

  /** Its sub-jobs that have one of these IDs. */
  public List<SpoolEntry.Row> named(List<JobIdRange> ids) {
    // Reading a job's states costs, so it is left out if no ID can match.
    return ids.stream().noneMatch(each -> each.namesWhole(number) || each.job() == number)
        ? List.of()
        : rows().stream()
            .filter(row -> ids.stream().anyMatch(each -> each.names(row.id())))
            .toList();
  }

  public List<SpoolEntry.Row> rows() {
    return entries.stream().flatMap(entry -> entry.rows().stream()).toList();
  }
}
