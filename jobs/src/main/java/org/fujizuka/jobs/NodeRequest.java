package org.fujizuka.jobs;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.fujizuka.config.Machine;
import org.fujizuka.config.Site.Group;
import org.fujizuka.config.Site.Mode;

/** A checked {@code -L node=SHAPE[:MODE][:CONSTRAINT]}. */
record NodeRequest(Setting setting, Shape shape, Mode mode, Constraint constraint) {
  /** What a torus job may ask of its block besides the shape. */
  enum Constraint {
    NONE,
    STRICT,
    STRICT_IO,
    IO_EXCLUSIVE;

    String word() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    boolean forbidsRotation() {
      return this == STRICT || this == STRICT_IO;
    }
  }

  static Shape shapeOf(Setting setting, Machine machine) {
    return Shape.parse(
        setting, setting.value().split(":", 2)[0], machine.topology().logicalAxes().size());
  }

  static NodeRequest parse(Setting setting, Group group, Machine machine, Findings findings) {
    Shape shape = shapeOf(setting, machine);
    Mode mode = null;
    Constraint constraint = Constraint.NONE;
    List<String> words = List.of(setting.value().toLowerCase(Locale.ROOT).split(":", -1));
    for (String word : words.subList(1, words.size())) {
      Optional<Mode> asMode =
          Arrays.stream(Mode.values()).filter(m -> m.word().equals(word)).findAny();
      Optional<Constraint> asConstraint =
          Arrays.stream(Constraint.values())
              .filter(c -> c != Constraint.NONE && c.word().equals(word))
              .findAny();
      if (asMode.isPresent() && mode == null) {
        mode = asMode.get();
      } else if (asConstraint.isPresent() && constraint == Constraint.NONE) {
        constraint = asConstraint.get();
      } else {
        throw setting.invalid(
            "The shape takes one of :torus, :mesh and :noncont, and one of :strict, :strict-io and"
                + " :io-exclusive.");
      }
    }
    if (mode == null) {
      mode = defaultMode(setting, shape, constraint, group, findings);
    }
    NodeRequest request = new NodeRequest(setting, shape, mode, constraint);
    request.check(group, machine);
    return request;
  }

  private static Mode defaultMode(
      Setting setting, Shape shape, Constraint constraint, Group group, Findings findings) {
    Mode standard = group.modes().getFirst();
    if (constraint != Constraint.NONE && standard != Mode.TORUS) {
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
    return constraint == Constraint.NONE ? standard : Mode.TORUS;
  }

  private void check(Group group, Machine machine) {
    if (constraint != Constraint.NONE && mode != Mode.TORUS) {
      throw setting.invalidWith(
          constraint.word(), mode.word(), "Use :torus, or drop :" + constraint.word() + ".");
    }
    int dimensions = machine.topology().logicalAxes().size();
    if (constraint.forbidsRotation() && shape.dimensions() != dimensions) {
      throw setting.invalid(
          ":" + constraint.word() + " needs a shape of " + dimensions + " dimensions.");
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
    if (constraint == Constraint.IO_EXCLUSIVE && !group.ioExclusive()) {
      throw setting.disabled("Group " + group.name() + " has no :io-exclusive. Drop it.");
    }
  }

  /** What follows the shape in PJM's reports. */
  String suffix() {
    return (mode == Mode.TORUS ? "" : ":" + mode.word())
        + (constraint == Constraint.NONE ? "" : ":" + constraint.word());
  }
}
