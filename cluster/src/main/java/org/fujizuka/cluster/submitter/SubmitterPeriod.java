package org.fujizuka.cluster.submitter;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.fujizuka.cluster.connection.Connection;
import org.fujizuka.cluster.connection.RunConnections;
import org.fujizuka.jobs.allocation.JobResources;
import org.fujizuka.protocol.disk.Disk;
import org.fujizuka.protocol.run.Halt;
import org.fujizuka.protocol.run.RunMessage;
import org.fujizuka.protocol.run.Step;
import org.fujizuka.runtime.hosts.HostFailure;
import org.fujizuka.runtime.hosts.ProgressListener;
import org.fujizuka.runtime.hosts.SimulationStep;
import org.fujizuka.runtime.launch.Launch;
import org.fujizuka.runtime.launch.World;
import org.jspecify.annotations.Nullable;

/**
 * The submitter's side of one busy period. In each step a thread for each worker serves it until it
 * halts.
 */
final class SubmitterPeriod {
  private static final long TICK_MILLIS = 200;

  private final RunConnections party;
  private final List<String> workers;
  private final Map<Integer, Launch> stages = new HashMap<>();
  private final Map<Integer, List<World.Application>> applications = new HashMap<>();
  private final LaunchDisks disks;
  private final Map<String, DiskService> diskServices = new ConcurrentHashMap<>();
  private final Set<String> heardWarnings = new ConcurrentSkipListSet<>();
  private RunMessage.@Nullable Start start;
  private volatile RunMessage.@Nullable Reached reached;

  SubmitterPeriod(
      RunConnections party, List<String> workers, RunMessage.Start start, LaunchDisks disks) {
    this.disks = disks;
    this.party = party;
    this.workers = workers;
    this.start = start;
  }

  private Step formOf(SimulationStep change) {
    List<Step.LaunchForm> arrivals = new ArrayList<>();
    change
        .launches()
        .forEach(
            (launch, stage) -> {
              JobResources booking = stage.booking();
              stages.put(launch, stage);
              applications.put(launch, new ArrayList<>(stage.world().applications()));
              arrivals.add(
                  new Step.LaunchForm(
                      launch,
                      booking.routed().extents(),
                      booking.shape().lengths(),
                      booking.nodes(),
                      booking.beginPs(),
                      booking.megahertz(),
                      booking.ecoState(),
                      booking.memoryLimitBytes(),
                      stage.startPs(),
                      stage.world().form(true),
                      stage.mca().settings(),
                      List.copyOf(stage.prefixes()),
                      stage.storage(),
                      stage.recording()));
            });
    change
        .spawns()
        .forEach(
            each ->
                requireNonNull(applications.get(each.launch()))
                    .addAll(each.world().applications()));
    return new Step(
        List.copyOf(arrivals),
        List.copyOf(
            change.spawns().stream()
                .map(each -> new Step.Spawn(each.launch(), each.startPs(), each.world().form(true)))
                .toList()),
        List.copyOf(change.signals()),
        List.copyOf(change.leaving()),
        change.untilPs());
  }

  Halt step(SimulationStep change, ProgressListener progress, Consumer<String> warnings)
      throws InterruptedException {
    List<RunMessage> messages =
        Stream.<RunMessage>concat(Stream.ofNullable(start), Stream.of(formOf(change))).toList();
    start = null;
    List<Halt> halts = new ArrayList<>();
    // Closing waits for the threads, so that they do not see a retry discard output.
    try (ExecutorService threads =
        Executors.newThreadPerTaskExecutor(
            Thread.ofPlatform().daemon().name("fujizuka-line-", 0).factory())) {
      CompletionService<Halt> served = new ExecutorCompletionService<>(threads);
      for (String worker : workers) {
        var _ = served.submit(() -> serve(worker, messages));
      }
      try {
        while (halts.size() < workers.size()) {
          Future<Halt> done = served.poll(TICK_MILLIS, TimeUnit.MILLISECONDS);
          RunMessage.Reached now = reached;
          if (done != null) {
            halts.add(done.get());
          } else if (now != null) {
            progress.update(now.seconds(), now.messages());
          }
        }
      } catch (ExecutionException e) {
        if (e.getCause() instanceof Error error) {
          throw error;
        }
        throw e.getCause() instanceof RuntimeException fault ? fault : new IllegalStateException(e);
      } finally {
        if (halts.size() < workers.size()) {
          party.close("the submitter gave the run up");
        }
      }
    }
    heardWarnings.forEach(warnings);
    heardWarnings.clear();
    change.leaving().forEach(launch -> disks.forget(requireNonNull(stages.remove(launch))));
    change.leaving().forEach(applications::remove);
    return Halt.of(halts);
  }

  private Halt serve(String worker, List<RunMessage> messages) throws IOException {
    Connection line = party.to(worker);
    DiskService disk = diskServices.computeIfAbsent(worker, _ -> new DiskService(this::diskOf));
    messages.forEach(line::send);
    while (true) {
      switch (line.receive()) {
        case Halt halt -> {
          return halt;
        }
        case RunMessage.Output output ->
            output
                .pieces()
                .forEach(
                    piece ->
                        stage(piece.launch())
                            .output()
                            .write(
                                piece.rank(),
                                piece.error(),
                                piece.bytes(),
                                0,
                                piece.bytes().length));
        case RunMessage.DiskCalls calls -> line.send(disk.answer(calls));
        case RunMessage.DiskBlock block -> line.send(disk.answer(block));
        case RunMessage.Fetch fetch -> line.send(resource(fetch));
        case RunMessage.Reached now -> reached = now;
        case RunMessage.Warning warning -> heardWarnings.add(warning.message());
        case RunMessage.Failed failed ->
            throw new HostFailure("worker " + worker + " " + failed.reason());
        case RunMessage other -> throw new IllegalStateException(worker + " sent " + other);
      }
    }
  }

  private @Nullable Disk diskOf(int launch) {
    return stages.containsKey(launch) ? disks.of(stage(launch)) : null;
  }

  private Launch stage(int launch) {
    return requireNonNull(stages.get(launch));
  }

  private RunMessage.Resource resource(RunMessage.Fetch fetch) throws IOException {
    try (InputStream in =
        requireNonNull(applications.get(fetch.launch()))
            .get(fetch.application())
            .executable()
            .loader()
            .getResourceAsStream(fetch.name())) {
      return new RunMessage.Resource(in == null ? null : in.readAllBytes());
    }
  }
}
