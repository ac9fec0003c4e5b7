package org.fujizuka.cluster;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.fujizuka.cluster.hosts.HostSettings;
import org.fujizuka.config.Machine;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.Findings;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.PjsubOptions;
import org.fujizuka.runtime.hosts.Hosts;
import org.fujizuka.runtime.hosts.Parallelism;
import org.fujizuka.runtime.job.NodeFailure;
import org.jspecify.annotations.Nullable;

/** What a scenario's changes add up to, for one run. */
final class Settings {
  final List<String> options = new ArrayList<>();
  final Map<String, String> mca = new TreeMap<>();
  String nodes = "";
  @Nullable String machine;
  Parallelism parallelism = new Parallelism(0, 0);
  @Nullable Workers workers;
  OptionalLong scatterSeed = OptionalLong.empty();
  Optional<Path> directory = Optional.empty();
  Optional<NodeFailure> failure = Optional.empty();
  boolean startUp;

  Hosts hosts(Consumer<String> warnings) {
    HostSettings chosen =
        workers == null
            ? new HostSettings.InThisJvm(parallelism, OptionalInt.empty())
            : workers.settings(parallelism);
    return chosen.open(warnings);
  }

  Job submit(Machine chosen, Findings findings) {
    PjsubOptions pjsub = new PjsubOptions(chosen, findings);
    pjsub.add(List.of("-L", "rscgrp=" + Job.groupFor(chosen, nodes), "-L", "node=" + nodes), 0);
    pjsub.add(options, 0);
    pjsub.allowAnyElapse();
    if (!directory.map(Files::isDirectory).orElse(true)) {
      throw new BadInput(directory.orElseThrow() + " is no directory. Make it before the run.");
    }
    return Job.submit(chosen, pjsub, directory.orElse(Path.of("")), scatterSeed, findings);
  }
}
