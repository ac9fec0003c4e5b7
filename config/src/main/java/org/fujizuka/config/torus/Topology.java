package org.fujizuka.config.torus;

import com.typesafe.config.Config;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.fujizuka.config.preset.Preset;

/**
 * A machine's axes. An axis is named everywhere else by its index in {@code axes}.
 *
 * @param logicalAxes for each of a job's dimensions, the axes that carry it, outermost first
 * @param routeOrder the axes in the order in which a route crosses them
 */
public record Topology(
    List<Axis> axes, List<int[]> logicalAxes, int[] routeOrder, Routing routing) {
  /** The order of a route's moves. */
  public enum Routing {
    DIMENSION_ORDER,
    /** All the moves upwards, and then all those downwards. */
    DIRECTION_ORDER
  }

  /** One physical axis. Nodes that differ only on {@code inUnit} axes form a unit. */
  public record Axis(String name, int length, boolean ring, boolean inUnit) {}

  private static final int MAX_NODES = 1 << 22;
  private static final int MAX_AXES = 8;
  private static final int MAX_AXIS_LENGTH = 1024;

  public static Topology of(Preset preset) {
    List<Axis> axes = new ArrayList<>();
    long nodes = 1;
    for (Config table : preset.tables("topology.axes")) {
      Axis axis =
          new Axis(
              table.getString("name"),
              table.getInt("length"),
              table.getBoolean("ring"),
              table.getBoolean("in-unit"));
      axes.add(axis);
      nodes *= axis.length();
      if (axis.length() < 1
          || axis.length() > MAX_AXIS_LENGTH
          || nodes > MAX_NODES
          || axes.size() > MAX_AXES) {
        throw preset.wrong(
            "topology.axes",
            "at most "
                + MAX_AXES
                + " axes of 1 to "
                + MAX_AXIS_LENGTH
                + ", with at most "
                + MAX_NODES
                + " nodes");
      }
    }
    List<String> names = axes.stream().map(Axis::name).toList();
    List<String> logical = preset.texts("topology.logical-axes");
    String route = preset.text("topology.route-order");
    requireEveryAxis(preset, "topology.logical-axes", names, String.join(" ", logical));
    requireEveryAxis(preset, "topology.route-order", names, route);
    return new Topology(
        List.copyOf(axes),
        logical.stream().map(group -> indexes(names, group)).toList(),
        indexes(names, route),
        preset.choice("topology.routing", Routing.values()));
  }

  private static void requireEveryAxis(
      Preset preset, String key, List<String> names, String given) {
    int[] sorted = Arrays.stream(indexes(names, given)).sorted().toArray();
    if (!Arrays.equals(sorted, IntStream.range(0, names.size()).toArray())) {
      throw preset.wrong(key, "each of the axes " + names + " once");
    }
  }

  private static int[] indexes(List<String> names, String words) {
    return Arrays.stream(words.trim().split(" +")).mapToInt(names::indexOf).toArray();
  }

  public int dimensions() {
    return axes.size();
  }

  public Axis axis(int index) {
    return axes.get(index);
  }

  /** The extents of a single unit. */
  public int[] unitExtents() {
    return axes.stream().mapToInt(axis -> axis.inUnit() ? axis.length() : 1).toArray();
  }

  public int unitNodes() {
    return new Block(this, unitExtents()).nodes();
  }

  public Block whole() {
    return new Block(this, axes.stream().mapToInt(Axis::length).toArray());
  }
}
