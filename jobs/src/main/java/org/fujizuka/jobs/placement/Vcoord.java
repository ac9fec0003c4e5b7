package org.fujizuka.jobs.placement;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.allocation.Shape;
import org.fujizuka.jobs.input.InputLines;

/**
 * One line of a VCOORD file, which places one process.
 *
 * @param position in the job's shape, or -1 if the line has no coordinate
 * @param cores or 0 if the line does not say
 * @param policies its {@link #MEMORY} and {@link #NUMA} policies, where it has them
 */
public record Vcoord(int position, int cores, Map<String, String> policies) {
  public static final String MEMORY = "memory_allocation_policy";
  public static final String NUMA = "numanode_assign_policy";

  private static final Map<String, List<String>> POLICIES =
      Map.of(
          MEMORY,
              List.of(
                  "localalloc interleave_local interleave_nonlocal interleave_all bind_local bind_nonlocal bind_all prefer_local prefer_nonlocal"
                      .split(" ", -1)),
          NUMA, List.of("share_cyclic", "simplex", "share_band"));
  private static final Pattern LINE = Pattern.compile("(?:\\(([^)]*)\\))?(.*)", Pattern.DOTALL);

  static List<Vcoord> read(Path file, Shape shape, int nodeCores) {
    List<Vcoord> lines = new ArrayList<>();
    InputLines.read(
        file,
        "VCOORD file",
        (number, text) -> {
          try {
            Vcoord line = parse(text, shape, nodeCores);
            Vcoord first = lines.isEmpty() ? line : lines.getFirst();
            if ((first.position < 0) != (line.position < 0)
                || (first.cores == 0) != (line.cores == 0)) {
              throw new BadInput(
                  "its form differs from the first line's. Keep to one of '(X,Y,Z) core=N',"
                      + " '(X,Y,Z)' and 'core=N'.");
            } else if (lines.size() >= (long) nodeCores * shape.count()) {
              throw new BadInput("there are more lines than the job has cores. Remove some.");
            }
            lines.add(line);
          } catch (BadInput mistake) {
            throw new BadInput(file.getFileName() + ":" + number + ": " + mistake.getMessage());
          }
        });
    if (lines.isEmpty()) {
      throw new BadInput(
          "the VCOORD file " + file.getFileName() + " is empty. Write a line for each process.");
    }
    return lines;
  }

  private static Vcoord parse(String text, Shape shape, int nodeCores) {
    Matcher parts = LINE.matcher(text);
    if (!parts.matches() || text.contains("#")) {
      throw new BadInput("a VCOORD file takes no comment. Remove it.");
    }
    int cores = 0;
    Map<String, String> policies = new TreeMap<>();
    for (String word :
        parts
            .group(2)
            .strip()
            .toLowerCase(Locale.ROOT)
            .replaceAll("\\s*=\\s*", "=")
            .split("\\s+", -1)) {
      String[] sides = word.split("=", 2);
      if (word.matches("core=0*[1-9]\\d{0,8}") && Integer.parseInt(sides[1]) <= nodeCores) {
        cores = Integer.parseInt(sides[1]);
      } else if (sides.length == 2 && POLICIES.containsKey(sides[0])) {
        policies.put(sides[0], checked(sides[0], sides[1]));
      } else if (!word.isEmpty()) {
        throw new BadInput(
            "'"
                + word
                + "' is not core=1 to "
                + nodeCores
                + ", "
                + MEMORY
                + "= or "
                + NUMA
                + "=. The coordinate comes first, in parentheses.");
      }
    }
    if (parts.group(1) == null && cores == 0) {
      throw new BadInput("it places nothing. Give a coordinate or core=N.");
    }
    return new Vcoord(
        parts.group(1) == null ? -1 : shape.positionOf("(" + parts.group(1) + ")"),
        cores,
        Map.copyOf(policies));
  }

  public static String checked(String policy, String value) {
    List<String> allowed = requireNonNull(POLICIES.get(policy));
    if (!allowed.contains(value)) {
      throw new BadInput(
          "'"
              + value
              + "' is no "
              + policy
              + ". Choose one of "
              + String.join(", ", allowed)
              + ".");
    }
    return value;
  }
}
