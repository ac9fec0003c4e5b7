package org.fujizuka.workloads;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** The built-in programs by name. Internal. */
public final class Builtins {
  /** The one that has no {@code main} here, since its file is read before its ranks start. */
  public static final String REPLAY = "replay";

  /** What is known beforehand of a program that runs in steps. */
  public interface StepPlan {
    /** How many messages it will send. */
    double plannedMessages(int ranks);

    boolean usesRequests();
  }

  private static final Map<String, Consumer<List<String>>> MAINS =
      Map.of(
          "patterns",
          Patterns::main,
          "imb",
          Imb::main,
          "ior",
          Ior::main,
          "mdtest",
          Mdtest::main,
          "seism3d",
          Seism3d::main,
          "acp",
          AcpRounds::main);

  private Builtins() {}

  public static Optional<Consumer<List<String>>> named(String name) {
    return Optional.ofNullable(MAINS.get(name));
  }

  /** Whether a program does little but wait for files. */
  public static boolean waitsForFiles(String name) {
    return name.equals("ior") || name.equals("mdtest");
  }

  /** Empty unless the program runs in steps with these arguments. */
  public static Optional<StepPlan> stepsOf(String name, List<String> arguments) {
    return name.equals("patterns") ? Patterns.planOf(arguments) : Optional.empty();
  }

  public static Set<String> names() {
    Set<String> names = new TreeSet<>(MAINS.keySet());
    names.add(REPLAY);
    return names;
  }
}
