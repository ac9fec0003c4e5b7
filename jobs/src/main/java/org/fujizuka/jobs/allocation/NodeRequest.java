package org.fujizuka.jobs.allocation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fujizuka.config.Machine;
import org.fujizuka.config.site.Site.Group;
import org.fujizuka.config.site.Site.Mode;
import org.fujizuka.jobs.input.Findings;
import org.fujizuka.jobs.pjsub.OptionValue;

/**
 * A checked {@code -L node=}: the shape, the allocation mode and the constraints.
 *
 * @param constraints those of {@code strict}, {@code strict-io} and {@code io-exclusive} that it
 *     has, all of which need a torus
 */
public record NodeRequest(OptionValue setting, Shape shape, Mode mode, List<String> constraints) {
  private static final String STRICT = "strict";
  private static final String STRICT_IO = "strict-io";
  public static final String IO_EXCLUSIVE = "io-exclusive";
  public static final String IO_SHARING = "no-io-exclusive";

  public static Shape shapeOf(OptionValue setting, Machine machine) {
    return Shape.parse(
        setting, setting.value().split(":", 2)[0], machine.topology().logicalAxes().size());
  }

  public static NodeRequest parse(
      OptionValue setting, Group group, Machine machine, Findings findings) {
    Shape shape = shapeOf(setting, machine);
    List<String> words =
        new ArrayList<>(List.of(setting.value().toLowerCase(Locale.ROOT).split(":", -1)));
    words.removeFirst();
    Optional<Mode> named =
        Arrays.stream(Mode.values()).filter(mode -> words.remove(mode.word())).findFirst();
    List<String> constraints =
        Stream.of(
                Stream.of(STRICT, STRICT_IO).filter(words::remove).findFirst(),
                Stream.of(IO_EXCLUSIVE, IO_SHARING).filter(words::remove).findFirst())
            .flatMap(Optional::stream)
            .filter(word -> !word.equals(IO_SHARING))
            .toList();
    if (!words.isEmpty()) {
      throw setting.invalid(
          "The shape takes one of :torus, :mesh and :noncont, one of :strict and :strict-io, and"
              + " one of :io-exclusive and :no-io-exclusive.");
    }
    Mode mode =
        named.orElseGet(() -> defaultMode(setting, shape, !constraints.isEmpty(), group, findings));
    NodeRequest request = new NodeRequest(setting, shape, mode, constraints);
    request.check(group, machine);
    return request;
  }

  boolean forbidsRotation() {
    return constraints.contains(STRICT) || startsAtRack();
  }

  boolean startsAtRack() {
    return constraints.contains(STRICT_IO);
  }

  boolean isIoExclusive() {
    return constraints.contains(IO_EXCLUSIVE);
  }

  private static Mode defaultMode(
      OptionValue setting, Shape shape, boolean constrained, Group group, Findings findings) {
    Mode standard = group.modes().getFirst();
    if (constrained && standard != Mode.TORUS) {
      findings.warn(
          setting.line(), "'" + setting + "' names no mode and is taken as a torus. Add :torus.");
    } else if (shape.dimensions() > 1 && standard == Mode.NONCONT && group.admits(shape.count())) {
      findings.warn(
          setting.line(),
          "'"
              + setting
              + "' is noncont in group "
              + group.name()
              + ", so its shape buys no locality. Add :torus or :mesh.");
    }
    return constrained ? Mode.TORUS : standard;
  }

  private void check(Group group, Machine machine) {
    if (!constraints.isEmpty() && mode != Mode.TORUS) {
      throw setting.invalidWith(
          constraints.getFirst(),
          mode.word(),
          "Use :torus, or drop :" + constraints.getFirst() + ".");
    }
    int dimensions = machine.topology().logicalAxes().size();
    if (forbidsRotation() && shape.dimensions() != dimensions) {
      throw setting.invalid(
          ":" + constraints.getFirst() + " needs a shape of " + dimensions + " dimensions.");
    }
    if (!group.admits(shape.count())) {
      String remedy =
          machine
              .site()
              .admitting(shape.count())
              .filter(_ -> shape.count() <= machine.topology().whole().nodes())
              .map(other -> "Use -L rscgrp=" + other.name() + ".")
              .orElse("No resource group takes that many nodes.");
      throw shape.count() < group.minNodes()
          ? setting.below(group.minNodes(), remedy)
          : setting.above(group.maxNodes(), remedy);
    }
    if (!group.modes().contains(mode)) {
      throw setting.disabled(
          "Group "
              + group.name()
              + " has no :"
              + mode.word()
              + ". Use :"
              + group.modes().getFirst().word()
              + ".");
    }
    if (isIoExclusive() && !group.ioExclusive()) {
      throw setting.disabled("Group " + group.name() + " has no :io-exclusive. Drop it.");
    }
  }

  /** What follows the shape in PJM's reports. */
  String suffix() {
    return (mode == Mode.TORUS ? "" : ":" + mode.word())
        + constraints.stream().map(word -> ":" + word).collect(Collectors.joining());
  }
}
