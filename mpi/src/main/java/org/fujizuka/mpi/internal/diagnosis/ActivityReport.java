package org.fujizuka.mpi.internal.diagnosis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.fujizuka.protocol.result.Stuck;

/** Says what the ranks of a launch were doing when its job was ended, the largest group first. */
public final class ActivityReport {
  private static final int MAX_GROUPS = 6;

  private ActivityReport() {}

  /** If a rank has answered twice, its first answer counts, which it gave at the job's signal. */
  public static List<String> of(List<Stuck> answers, int ranks) {
    Map<Integer, Stuck> byRank = new TreeMap<>();
    answers.forEach(each -> byRank.putIfAbsent(each.rank(), each));
    List<Map.Entry<String, List<Stuck>>> groups =
        byRank.values().stream()
            .collect(
                Collectors.groupingBy(
                    each -> each.call() + (each.place().isEmpty() ? "" : " at " + each.place()),
                    LinkedHashMap::new,
                    Collectors.toList()))
            .entrySet()
            .stream()
            .sorted(Comparator.comparingInt(group -> -group.getValue().size()))
            .toList();
    List<String> lines = new ArrayList<>();
    groups.stream()
        .limit(MAX_GROUPS)
        .forEach(group -> lines.add(who(group.getValue()) + " in " + group.getKey()));
    if (groups.size() > MAX_GROUPS) {
      lines.add(
          count(groups.stream().skip(MAX_GROUPS).mapToInt(group -> group.getValue().size()).sum())
              + " in other calls");
    }
    if (byRank.size() < ranks) {
      lines.add(count(ranks - byRank.size()) + " not running any more");
    }
    return lines;
  }

  private static String who(List<Stuck> group) {
    return group.size() == 1
        ? "rank " + group.getFirst().rank() + " was"
        : group.size() + " ranks (" + DeadlockReport.ranges(group) + ") were";
  }

  private static String count(int ranks) {
    return ranks == 1 ? "1 rank was" : ranks + " ranks were";
  }
}
