package org.fujizuka.cluster.worker;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.fujizuka.actors.launch.Platform;
import org.fujizuka.cluster.connection.Connection;
import org.fujizuka.config.Machine;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.config.torus.Block;
import org.fujizuka.jobs.allocation.JobResources;
import org.fujizuka.jobs.allocation.Shape;
import org.fujizuka.jobs.placement.ProcessSlots;
import org.fujizuka.protocol.run.Halt;
import org.fujizuka.protocol.run.ProgramForm;
import org.fujizuka.protocol.run.RunMessage;
import org.fujizuka.protocol.run.Step;
import org.fujizuka.protocol.run.WorldForm;
import org.fujizuka.runtime.engine.BusyPeriod;
import org.fujizuka.runtime.hosts.HostCapacity;
import org.fujizuka.runtime.hosts.SimulationStep;
import org.fujizuka.runtime.launch.Executable;
import org.fujizuka.runtime.launch.Launch;
import org.fujizuka.runtime.launch.NativeFiles;
import org.fujizuka.runtime.launch.World;

/**
 * A worker's side of one busy period: it makes the submitter's steps ready to run, and runs them.
 */
final class WorkerPeriod {
  /** A program, and what it had captured when it arrived. */
  private record Arrived(Executable executable, byte[] captured) {}

  final BusyPeriod period;
  private final Platform ground;
  private final Connection submitter;
  private final RemoteDisk disk;
  private final RemoteOutput output;
  private final NativeFiles nativeFiles = new NativeFiles();
  private final Map<Integer, List<Arrived>> programs = new HashMap<>();
  private boolean hasProcesses;

  WorkerPeriod(Platform ground, BusyPeriod period, Connection submitter, RemoteDisk disk) {
    this.disk = disk;
    this.ground = ground;
    this.period = period;
    this.submitter = submitter;
    output = new RemoteOutput(submitter);
  }

  Halt step(Step step) throws IOException, ReflectiveOperationException {
    SortedMap<Integer, Launch> arrivals = new TreeMap<>();
    for (Step.LaunchForm arrival : step.launches()) {
      arrivals.put(arrival.launch(), stageOf(arrival));
    }
    List<SimulationStep.Spawn> offspring = new ArrayList<>();
    for (Step.Spawn each : step.spawns()) {
      offspring.add(
          new SimulationStep.Spawn(
              each.launch(), each.startPs(), companyOf(each.launch(), each.world())));
    }
    SimulationStep change =
        new SimulationStep(arrivals, offspring, step.signals(), step.leaving(), step.untilPs());
    hasProcesses |= HostCapacity.isNeededBy(change);
    Halt halt =
        period.step(
            change,
            (seconds, messages) -> {
              if (hasProcesses) {
                HostCapacity.requireMemoryLeft();
              }
              output.flush();
              submitter.send(new RunMessage.Reached(seconds, messages));
            });
    output.flush();
    disk.flush();
    for (int launch : step.leaving()) {
      if (requireNonNull(programs.remove(launch)).stream()
          .anyMatch(each -> !Arrays.equals(each.captured(), capturedBy(each.executable())))) {
        submitter.send(
            new RunMessage.Warning(
                "ranks changed objects that the program captured, but each worker had its own copy."
                    + " Print what should come back, and read Result.output."));
      }
    }
    if (programs.isEmpty()) {
      nativeFiles.close();
    }
    return halt;
  }

  /** No step may be under way. */
  void stop() {
    period.stop();
    nativeFiles.close();
  }

  private Launch stageOf(Step.LaunchForm arrival) throws IOException, ReflectiveOperationException {
    Machine machine = ground.machine();
    JobResources booking =
        new JobResources(
            machine,
            ground.block(),
            new Block(machine.topology(), arrival.routed()),
            new Shape(arrival.shape()),
            arrival.nodeOfPosition(),
            arrival.beginPs(),
            arrival.megahertz(),
            arrival.ecoState(),
            arrival.memoryLimitBytes());
    int launch = arrival.launch();
    return new Launch(
        booking,
        arrival.startPs(),
        companyOf(launch, arrival.world()),
        machine.mca().with(arrival.mca(), _ -> {}),
        arrival.prefixes(),
        arrival.storage(),
        disk.of(launch),
        output.of(launch),
        arrival.recording());
  }

  private World companyOf(int launch, WorldForm cohort)
      throws IOException, ReflectiveOperationException {
    List<Arrived> arrived = programs.computeIfAbsent(launch, _ -> new ArrayList<>());
    List<World.Application> parts = new ArrayList<>();
    for (WorldForm.Application application : cohort.applications()) {
      Executable executable =
          Executable.fromForm(
              application.program(),
              new RemoteClassLoader(submitter, launch, arrived.size()),
              nativeFiles);
      arrived.add(new Arrived(executable, capturedBy(executable)));
      parts.add(
          new World.Application(
              application.ranks(), executable, application.environment(), application.input()));
    }
    return new World(
        new ProcessSlots(cohort.nodes(), cohort.shares(), new int[0], cohort.homes()),
        parts,
        cohort.origin());
  }

  private static byte[] capturedBy(Executable executable) {
    try {
      return executable.form().get() instanceof ProgramForm.Captured captured
          ? captured.bytes()
          : new byte[0];
    } catch (BadInput noLongerSerializable) {
      return new byte[0];
    }
  }
}
