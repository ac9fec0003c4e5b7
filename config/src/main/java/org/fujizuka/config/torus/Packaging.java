package org.fujizuka.config.torus;

import com.typesafe.config.Config;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.config.preset.Preset;

/** Shelves, racks, BoBs, I/O roles and node IDs, all from a node's coordinates. */
public final class Packaging {
  /** The role of a node that only computes. */
  public static final String COMPUTE_NODE = "CN";

  private record Role(String name, int[] every, int[] at) {
    boolean holds(int[] coordinates) {
      for (int axis = 0; axis < coordinates.length; axis++) {
        if (coordinates[axis] % every[axis] != at[axis]) {
          return false;
        }
      }
      return true;
    }
  }

  private final Topology topology;
  private final int[] shelf;
  private final int[] rack;
  private final int[] bob;
  private final int firstNodeId;
  private final List<Role> roles = new ArrayList<>();

  /** The positions in a BoB, in the order of their IDs. Those with an I/O role come first. */
  private final List<Integer> places;

  public Packaging(Preset preset, Topology topology) {
    this.topology = topology;
    shelf = wholeUnits(preset, "packaging.shelf");
    rack = wholeUnits(preset, "packaging.rack");
    String bobAxis = preset.text("packaging.bob-axis");
    bob = shelf.clone();
    Arrays.setAll(bob, axis -> topology.axis(axis).name().equals(bobAxis) ? 1 : shelf[axis]);
    String firstId = preset.text("packaging.first-node-id");
    if (!firstId.matches("\\p{XDigit}{8}")) {
      throw preset.wrong("packaging.first-node-id", "8 hexadecimal digits");
    }
    firstNodeId = HexFormat.fromHexDigits(firstId);
    Set<Integer> order = new LinkedHashSet<>();
    for (Config table : preset.tables("packaging.io-roles")) {
      Role role =
          new Role(
              table.getString("name"),
              perAxis(table.getConfig("every"), 1),
              perAxis(table.getConfig("at"), 0));
      roles.add(role);
      order.add(placeInBob(role.at()));
    }
    IntStream.range(0, new Block(topology, bob).nodes()).forEach(order::add);
    places = List.copyOf(order);
  }

  private int[] perAxis(Config table, int least) {
    return topology.axes().stream()
        .mapToInt(
            axis -> table.hasPath(axis.name()) ? Math.max(least, table.getInt(axis.name())) : least)
        .toArray();
  }

  private int[] wholeUnits(Preset preset, String key) {
    Config table = preset.table(key);
    List<String> names = topology.axes().stream().map(Topology.Axis::name).toList();
    if (preset.isSetByUser(key) && !names.containsAll(table.root().keySet())) {
      throw preset.wrong(key, "a table of the axes " + names);
    }
    int[] units = perAxis(table, 1);
    int[] extents = topology.unitExtents();
    Arrays.setAll(
        extents, axis -> Math.clamp(units[axis], extents[axis], topology.axis(axis).length()));
    return extents;
  }

  public String firstId() {
    return nodeId(new int[topology.dimensions()]);
  }

  public int[] shelfExtents() {
    return shelf.clone();
  }

  public int[] rackExtents() {
    return rack.clone();
  }

  /** The role of the node with this ID, or empty if the machine has no such node. */
  public Optional<String> roleOf(int id) {
    int bobs =
        IntStream.range(0, bob.length)
            .map(axis -> Math.ceilDiv(topology.axis(axis).length(), bob[axis]))
            .reduce(1, (a, b) -> a * b);
    int index = (id - firstNodeId) >> Byte.SIZE;
    int place = (id - firstNodeId) & 0xff;
    if (index < 0 || index >= bobs || place >= places.size()) {
      return Optional.empty();
    }
    int[] coordinates = new Block(topology, bob).coordinates(places.get(place));
    for (int axis = bob.length - 1; axis >= 0; axis--) {
      int tiles = Math.ceilDiv(topology.axis(axis).length(), bob[axis]);
      coordinates[axis] += index % tiles * bob[axis];
      index /= tiles;
    }
    return Optional.of(role(coordinates));
  }

  public int shelf(int[] coordinates) {
    return tile(coordinates, shelf);
  }

  int rack(int[] coordinates) {
    return tile(coordinates, rack);
  }

  int bob(int[] coordinates) {
    return tile(coordinates, bob);
  }

  public String role(int[] coordinates) {
    for (Role role : roles) {
      if (role.holds(coordinates)) {
        return role.name();
      }
    }
    return COMPUTE_NODE;
  }

  /** The I/O node of a role that serves a node, or the nearest node if the block lacks that one. */
  public int server(String role, Block block, int node) {
    Role wanted =
        roles.stream()
            .filter(each -> each.name().equals(role))
            .findAny()
            .orElseThrow(
                () ->
                    new BadInput("the machine has no " + role + ". Add it to packaging.io-roles."));
    int server = 0;
    for (int axis = 0; axis < bob.length; axis++) {
      int first = block.coordinate(node, axis) / wanted.every()[axis] * wanted.every()[axis];
      server += Math.min(first + wanted.at()[axis], block.extent(axis) - 1) * block.stride(axis);
    }
    return server;
  }

  /** The ID as PJM prints it: the BoB, then two digits for the place in it. */
  public String nodeId(Block block, int node) {
    return nodeId(block.coordinates(node));
  }

  public String nodeId(int[] coordinates) {
    int id =
        firstNodeId + (bob(coordinates) << Byte.SIZE) + places.indexOf(placeInBob(coordinates));
    return "0x" + HexFormat.of().withUpperCase().toHexDigits(id);
  }

  private int tile(int[] coordinates, int[] extents) {
    int index = 0;
    for (int axis = 0; axis < extents.length; axis++) {
      index =
          index * Math.ceilDiv(topology.axis(axis).length(), extents[axis])
              + coordinates[axis] / extents[axis];
    }
    return index;
  }

  private int placeInBob(int[] coordinates) {
    int place = 0;
    for (int axis = 0; axis < bob.length; axis++) {
      place = place * bob[axis] + coordinates[axis] % bob[axis];
    }
    return place;
  }
}
