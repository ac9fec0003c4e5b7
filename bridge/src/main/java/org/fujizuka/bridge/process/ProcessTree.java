package org.fujizuka.bridge.process;

import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.fujizuka.storage.posix.Libc;

/**
 * A process that leads a session, and all that it starts. The session finds even those that have
 * lost their parents.
 */
public record ProcessTree(long leader) {
  private static final int CORE_LIMIT = 4;

  /**
   * The session's processes, and their descendants that have left it, in the order of their IDs.
   */
  public List<HostProcess> members() {
    return among(
            among(HostProcess.all()).stream()
                .flatMap(each -> HostProcess.read(each.pid()).stream())
                .toList())
        .stream()
        .sorted(Comparator.comparingLong(HostProcess::pid))
        .toList();
  }

  /**
   * Sends a signal to the members but some. Parents come first, so that none goes on after the end
   * of a child before it has had the signal itself.
   */
  public void signalAll(int signal, Set<Long> spared) {
    Map<Long, HostProcess> members = byPid();
    members.keySet().stream()
        .filter(pid -> !spared.contains(pid))
        .sorted(Comparator.comparingInt(pid -> ancestry(pid, members).size()))
        .forEach(pid -> signal(pid, signal));
  }

  Map<Long, HostProcess> byPid() {
    return members().stream().collect(Collectors.toMap(HostProcess::pid, each -> each));
  }

  private List<HostProcess> among(List<HostProcess> all) {
    Map<Long, List<HostProcess>> outsiders =
        all.stream()
            .filter(each -> !inSession(each))
            .collect(Collectors.groupingBy(HostProcess::parent));
    List<HostProcess> members = new ArrayList<>(all.stream().filter(this::inSession).toList());
    for (int i = 0; i < members.size(); i++) {
      members.addAll(outsiders.getOrDefault(members.get(i).pid(), List.of()));
    }
    return members;
  }

  /** The leader may not have made its session yet. */
  private boolean inSession(HostProcess other) {
    return other.session() == leader
        || (other.pid() == leader && other.parent() == ProcessHandle.current().pid());
  }

  /** A state for each member, or nothing if one is running. */
  Optional<List<String>> idleStates() {
    List<String> states = new ArrayList<>();
    for (HostProcess member : members()) {
      Optional<String> state = member.idleState();
      if (state.isEmpty()) {
        return Optional.empty();
      }
      states.add(state.get());
    }
    return Optional.of(states);
  }

  /** A process after its ancestors among the members, the oldest first. */
  static List<HostProcess> ancestry(long pid, Map<Long, HostProcess> members) {
    List<HostProcess> line = new ArrayList<>();
    for (HostProcess at = members.get(pid);
        at != null && line.size() < members.size();
        at = members.get(at.parent())) {
      line.addFirst(at);
    }
    return line;
  }

  /** A process that dies of it leaves no core file. */
  public static void signal(long pid, int signal) {
    try (Arena arena = Arena.ofConfined()) {
      Libc.PRLIMIT.with(pid, CORE_LIMIT, arena.allocate(2L * Long.BYTES, Long.BYTES).address());
    }
    Libc.KILL.with(pid, signal);
  }
}
