package org.fujizuka.cli.commands;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.fujizuka.cli.options.SiteOptions;
import org.fujizuka.cli.terminal.Terminal;
import org.fujizuka.config.Machine;
import org.fujizuka.config.hardware.Processor;
import org.fujizuka.config.preset.Constant;
import org.fujizuka.config.torus.Block;
import org.fujizuka.config.torus.Routes;
import org.fujizuka.runtime.submission.MachineChoice;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code fujizuka machine}: prints a machine as the lines of a machine file. */
@Command(
    name = "machine",
    description =
        "Print every constant of a machine, and whether it is published, fitted or assumed.",
    footer = {"", "Example: fujizuka machine k | grep tnis"})
public final class MachineCommand implements Runnable {
  @Parameters(paramLabel = "PRESET|FILE", arity = "0..1", description = SiteOptions.MACHINES)
  @Nullable String name;

  @Override
  public void run() {
    Machine machine = new MachineChoice(Optional.ofNullable(name), Optional.empty()).load();
    Block whole = machine.topology().whole();
    Processor processor = machine.processor();
    List<Constant> constants = machine.constants();
    Terminal.say(
        String.format(
            Locale.ROOT,
            "# %s: %,d nodes, %.4g PFLOPS; links a node: %d; TNIs a node: %d",
            machine.name(),
            whole.nodes(),
            whole.nodes() * processor.flopsPerSecond(processor.megahertz().getFirst(), 0) / 1e15,
            new Routes(whole).ports(),
            machine.network().tnis()));
    Terminal.say(
        "# "
            + Arrays.stream(Constant.Mark.values())
                .map(
                    mark ->
                        constants.stream().filter(each -> each.mark() == mark).count()
                            + " "
                            + mark.word())
                .collect(Collectors.joining(", ")));
    Terminal.say("extends = " + Machine.presetOf(name == null ? machine.name() : name));
    constants.forEach(constant -> Terminal.say(constant.line()));
  }
}
