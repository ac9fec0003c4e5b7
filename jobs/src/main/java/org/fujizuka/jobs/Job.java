package org.fujizuka.jobs;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.fujizuka.config.Block;
import org.fujizuka.config.Llio;
import org.fujizuka.config.Machine;
import org.fujizuka.config.Picos;
import org.fujizuka.config.Processor;
import org.fujizuka.config.Site;
import org.fujizuka.config.Site.Group;

/** A job that PJM has accepted and given nodes. */
public record Job(
    Machine machine,
    PjsubOptions options,
    String group,
    long elapseSeconds,
    int megahertz,
    int ecoState,
    Allocation allocation,
    RankMap rankMap,
    Llio llio,
    CheaperShapes cheaper) {

  /**
   * Judges a submission as PJM would.
   *
   * @param directory where a hostfile's relative path starts
   * @param scatterSeed scatters the nodes of a {@code noncont} job
   * @throws BadInput if the job is refused
   */
  public static Job submit(
      Machine machine,
      PjsubOptions options,
      Path directory,
      OptionalLong scatterSeed,
      Findings findings) {
    Group group = group(machine, options, findings);
    SubJobs.of(options);
    Setting node =
        options
            .get("node")
            .orElse(new Setting("-L", "node", Integer.toString(group.defaultNodes()), 0));
    NodeRequest request = NodeRequest.parse(node, group, machine, findings);
    Allocator allocator = new Allocator(machine, group, request, findings);
    Allocation allocation = allocator.allocate(scatterSeed);
    Processor processor = machine.processor();
    Optional.of(machine.caveat()).filter(caveat -> !caveat.isEmpty()).ifPresent(findings::warn);
    List<Integer> ecoStates = IntStream.range(0, processor.ecoStatePipes().size()).boxed().toList();
    options
        .get("rscunit")
        .filter(unit -> !unit.value().equals(machine.site().resourceUnit()))
        .ifPresent(
            unit ->
                findings.warn(
                    unit.line(),
                    "'"
                        + unit
                        + "' is not modelled; the job runs in "
                        + machine.site().resourceUnit()
                        + "."));
    return new Job(
        machine,
        options,
        group.name(),
        options
            .get("elapse")
            .map(setting -> elapse(longest(setting, group, findings), group))
            .orElse(group.maxElapseSeconds()),
        options
            .get("freq")
            .map(setting -> oneOf(setting, processor.megahertz()))
            .orElse(processor.megahertz().getFirst()),
        options
            .get("eco_state")
            .map(setting -> oneOf(setting, ecoStates))
            .orElse(processor.defaultEcoState()),
        allocation,
        new RankMap(options, allocation, processor.cores(), directory),
        new LlioOptions(options, machine.storage(), findings).read(allocation.shape().count()),
        new CheaperShapes(allocator, allocation, group));
  }

  /** The name of the first group that takes a {@code node=} value, or else of the default group. */
  public static String groupFor(Machine machine, String nodes) {
    return fitting(machine, Optional.of(new Setting("-L", "node", nodes, 0))).name();
  }

  private static Group fitting(Machine machine, Optional<Setting> node) {
    return node.flatMap(
            setting -> machine.site().admitting(NodeRequest.shapeOf(setting, machine).count()))
        .orElse(machine.site().groups().getFirst());
  }

  private static Group group(Machine machine, PjsubOptions options, Findings findings) {
    Setting setting = options.get("rscgrp").orElse(null);
    if (setting == null) {
      return machine.site().groups().getFirst();
    }
    Optional<Group> known = machine.site().named(setting.value());
    if (known.isPresent()) {
      return known.get();
    } else if (!setting.value().matches("[\\w.-]+")) {
      throw setting.invalid("Give a group's name.");
    }
    // Projects have groups of their own, so an unknown name is no refusal.
    Group like = fitting(machine, options.get("node"));
    findings.warn(
        setting.line(),
        "the limits of group "
            + setting.value()
            + " are unknown, so it allocates like "
            + like.name()
            + ". Define it under site.groups in a --site file.");
    return new Group(
        setting.value(),
        1,
        machine.topology().whole().nodes(),
        like.defaultNodes(),
        Site.MAX_ELAPSE_SECONDS,
        like.modes(),
        like.wholeShelves(),
        true);
  }

  /** Of a range of limits, the upper one. */
  private static Setting longest(Setting setting, Group group, Findings findings) {
    if (!setting.value().matches("[\\d:]+-[\\d:]*")) {
      return setting;
    }
    findings.warn(
        setting.line(),
        "a range of elapse limits is not modelled, so the job may run to the upper one.");
    String upper = setting.value().split("-", 2)[1];
    return new Setting(
        setting.option(),
        setting.name(),
        upper.isEmpty() ? Long.toString(group.maxElapseSeconds()) : upper,
        setting.line());
  }

  private static long elapse(Setting setting, Group group) {
    if (!setting.value().matches("\\d{1,12}(:\\d{1,12}){0,2}")) {
      throw setting.invalid("Write HH:MM:SS, MM:SS or seconds.");
    }
    long seconds =
        Arrays.stream(setting.value().split(":"))
            .mapToLong(Long::parseLong)
            .reduce(0, (sum, part) -> sum * 60 + part);
    if (seconds < 1) {
      throw setting.below(1, "Give at least a second.");
    } else if (seconds > group.maxElapseSeconds()) {
      throw setting.above(
          group.maxElapseSeconds(),
          "Group " + group.name() + " allows " + group.maxElapseSeconds() / 3600 + " hours.");
    }
    return seconds;
  }

  private static int oneOf(Setting setting, List<Integer> allowed) {
    return allowed.stream()
        .filter(value -> value.toString().equals(setting.value()))
        .findAny()
        .orElseThrow(() -> setting.invalid("Choose one of " + allowed + "."));
  }

  public long elapsePs() {
    return elapseSeconds * Picos.PER_SECOND;
  }

  Job movedTo(Block block, int[] nodes) {
    Allocation moved = allocation.movedTo(block, nodes);
    return new Job(
        machine,
        options,
        group,
        elapseSeconds,
        megahertz,
        ecoState,
        moved,
        new RankMap(rankMap, moved),
        llio,
        cheaper);
  }

  public Booking booking(long beginPs) {
    return new Booking(
        machine,
        allocation.block(),
        allocation.routed(),
        rankMap.shape(),
        rankMap.nodesByPosition(),
        beginPs,
        megahertz,
        ecoState);
  }

  /** The ID of one of its block's nodes. */
  public String nodeId(int node) {
    return machine().packaging().nodeId(allocation().block(), node);
  }

  /** Until the last of some nodes has its processes. */
  public long startUpPs(Seats seats) {
    return machine().startUp().picos(Arrays.stream(seats.nodes()).distinct().count());
  }
}
