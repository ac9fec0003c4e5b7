package org.fujizuka.cluster.remote;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.fujizuka.cluster.ClusterException;
import org.fujizuka.cluster.internal.JobRun;
import org.fujizuka.cluster.internal.Progress;
import org.fujizuka.protocol.HostQuestion;
import org.fujizuka.protocol.LaunchResult;
import org.fujizuka.protocol.RunMessage;
import org.fujizuka.storage.HostFiles;
import org.jspecify.annotations.Nullable;

/** The submitter's side of one launch: a thread for each worker serves it until it has a result. */
final class RemoteLaunch {
  private static final long TICK_MILLIS = 200;

  private final Party party;
  private final RunMessage.Start start;
  private final JobRun.Order order;
  private final HostFiles files;
  private final Set<String> heardWarnings = new ConcurrentSkipListSet<>();
  private final Phaser allBarred;
  private volatile long barredPs;
  private volatile long horizonPs;
  private volatile RunMessage.@Nullable Reached reached;

  RemoteLaunch(Party party, RunMessage.Start start, JobRun.Order order, HostFiles files) {
    this.files = files;
    this.party = party;
    this.start = start;
    this.order = order;
    // The script is asked once, when every worker has sent its output so far.
    allBarred =
        new Phaser(start.workers()) {
          @Override
          protected boolean onAdvance(int phase, int parties) {
            horizonPs = order.horizon().reach(barredPs);
            return false;
          }
        };
  }

  LaunchResult run(List<String> workers, Progress progress, Consumer<String> warnings)
      throws InterruptedException {
    List<LaunchResult> results = new ArrayList<>();
    // Closing waits for the threads, so that neither they nor the script see a retry discard
    // output.
    try (ExecutorService threads =
        Executors.newThreadPerTaskExecutor(
            Thread.ofPlatform().daemon().name("fujizuka-line-", 0).factory())) {
      CompletionService<LaunchResult> served = new ExecutorCompletionService<>(threads);
      for (String worker : workers) {
        var _ = served.submit(() -> serve(worker));
      }
      try {
        while (results.size() < workers.size()) {
          Future<LaunchResult> done = served.poll(TICK_MILLIS, TimeUnit.MILLISECONDS);
          RunMessage.Reached now = reached;
          if (done != null) {
            results.add(done.get());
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
        if (results.size() < workers.size()) {
          party.hangUp("the submitter gave the run up");
          allBarred.forceTermination();
        }
      }
    }
    heardWarnings.forEach(warnings);
    LaunchResult first = results.getFirst();
    return new LaunchResult(
        first.verdict(),
        first.nowPs(),
        results.stream().flatMap(result -> result.parts().stream()).toList());
  }

  private LaunchResult serve(String worker) throws IOException {
    Line line = party.line(worker);
    line.send(start);
    while (true) {
      switch (line.receive()) {
        case LaunchResult result -> {
          return result;
        }
        case RunMessage.Output output ->
            output
                .pieces()
                .forEach(
                    piece ->
                        order
                            .output()
                            .write(
                                piece.rank(),
                                piece.error(),
                                piece.bytes(),
                                0,
                                piece.bytes().length));
        case HostQuestion question -> line.send(files.ask(question));
        case RunMessage.Fetch fetch -> line.send(resource(fetch.name()));
        case RunMessage.Barred barred -> line.send(new RunMessage.Barred(reach(barred.picos())));
        case RunMessage.Reached now -> reached = now;
        case RunMessage.Warning warning -> heardWarnings.add(warning.message());
        case RunMessage.Failed failed ->
            throw new ClusterException("worker " + worker + " " + failed.reason());
        case RunMessage other -> throw new IllegalStateException(worker + " sent " + other);
      }
    }
  }

  private long reach(long picos) {
    barredPs = picos;
    allBarred.arriveAndAwaitAdvance();
    return horizonPs;
  }

  private RunMessage.Resource resource(String name) throws IOException {
    try (InputStream in = order.executable().loader().getResourceAsStream(name)) {
      return new RunMessage.Resource(in == null ? null : in.readAllBytes());
    }
  }
}
