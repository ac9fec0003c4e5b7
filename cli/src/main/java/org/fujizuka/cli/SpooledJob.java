package org.fujizuka.cli;

import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.fujizuka.jobs.SubJobs;

/** All in the spool that has one ID: one submission, or for a step job one for each step. */
record SpooledJob(int number, SubJobs.Model model, List<SpoolEntry> entries) {
  /** By their IDs. */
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

  static List<SpooledJob> ofUser() {
    return of(Spool.ofUser().entries());
  }

  List<SpoolEntry.Row> rows() {
    return entries.stream().flatMap(entry -> entry.rows().stream()).toList();
  }
}
