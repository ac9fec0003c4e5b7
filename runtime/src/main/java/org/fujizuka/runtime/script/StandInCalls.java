package org.fujizuka.runtime.script;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.config.units.Picos;
import org.fujizuka.jobs.mpiexec.MpiexecLine;
import org.fujizuka.runtime.hosts.HostCapacity;
import org.fujizuka.runtime.job.Simulation;
import org.fujizuka.runtime.result.JobStatus;
import org.fujizuka.runtime.result.Termination;
import org.fujizuka.runtime.shell.Call;
import org.fujizuka.runtime.shell.ScriptClock;
import org.fujizuka.storage.job.JobStorage;

/**
 * The stand-ins' calls that a script waits in. Each is answered when the machine's clock has
 * reached its end.
 */
final class StandInCalls {
  /** The script that makes them. */
  interface Script {
    /** One of its processes is about to go on. */
    void wake();

    void fail(String message);

    /** An {@code mpiexec} hangs until the script's own time limit ends it. */
    void hang(Termination deadlock);

    void kill(Termination ending);
  }

  private final ScriptContext context;
  private final Script script;
  private final ScriptClock clock;
  private final Simulation simulation;
  private final Mpiexec mpiexec;

  /** Each with what cancels it. */
  private final Map<Call, Runnable> pending = new LinkedHashMap<>();

  private final List<CommandRanks> groups = new ArrayList<>();
  private final List<Call> untaken = new ArrayList<>();

  StandInCalls(ScriptContext context, Mpiexec mpiexec, ScriptClock clock, Script script) {
    this.clock = clock;
    this.context = context;
    this.mpiexec = mpiexec;
    this.script = script;
    simulation = context.run().simulation();
  }

  boolean isWaiting() {
    return !pending.isEmpty() || clock.hasWaits();
  }

  boolean hasMpiexec() {
    return Stream.of(
            pending.keySet().stream(),
            groups.stream().map(group -> group.call),
            context.standIns().takeCalls().stream())
        .flatMap(calls -> calls)
        .anyMatch(call -> call.isMpiexec() && call.isAlive());
  }

  /** While the script is blocked: drops the calls that it has killed, and takes its new ones. */
  void take() {
    for (Call call : pending.keySet().stream().filter(each -> !each.isAlive()).toList()) {
      Optional.ofNullable(pending.remove(call)).ifPresent(Runnable::run);
      if (call.isMpiexec() && !isAtLimit()) {
        context
            .findings()
            .warn(
                String.format(
                    Locale.ROOT,
                    "the script killed an mpiexec at %.6f s.",
                    Picos.toSeconds(context.run().elapsedPs())));
      }
    }
    groups.stream()
        .filter(group -> !group.call.isAlive())
        .toList()
        .forEach(group -> close(group, List.of()));
    context.run().storage().common().inspect(simulation.nowPs());
    context.standIns().takeCalls().stream().map(context.paths()::onHost).forEach(untaken::add);
    for (Call call : untaken.stream().filter(each -> !outlivesItsRanks(each)).toList()) {
      untaken.remove(call);
      try {
        take(call);
      } catch (BadInput mistake) {
        answer(call, Termination.failed(mistake.getMessage()));
      }
    }
    groups.forEach(this::launchIfAllWait);
    clock.planNext(this::beforeRelease);
  }

  private boolean isAtLimit() {
    return context.run().limit().reached().isPresent();
  }

  /** The job's signal has ended the wrappers, and their programs are still saving their files. */
  private boolean outlivesItsRanks(Call call) {
    return isAtLimit()
        && groups.stream()
            .filter(group -> group.call.pid() == call.pid())
            .anyMatch(group -> pending.keySet().stream().anyMatch(group::owns));
  }

  /** The job is about to get its signal. Returns the processes that only stand for ranks. */
  Set<Long> reachLimit() {
    groups.stream()
        .filter(
            group ->
                pending.keySet().stream()
                    .noneMatch(call -> group.owns(call) && call.kind() == Call.Kind.PROGRAM))
        .forEach(group -> context.run().limit().note(group.activity()));
    return Stream.concat(
            pending.keySet().stream()
                .filter(call -> call.isMpiexec() || call.kind() == Call.Kind.PROGRAM),
            groups.stream().map(group -> group.call))
        .map(Call::pid)
        .collect(Collectors.toSet());
  }

  void cancelAll() {
    clock.cancel();
    List.copyOf(pending.values()).forEach(Runnable::run);
    pending.clear();
    List.copyOf(groups).forEach(group -> close(group, List.of()));
  }

  private void take(Call call) {
    Optional<CommandRanks> group =
        groups.stream()
            .filter(each -> each.owns(call) || each.call.pid() == call.pid())
            .findFirst();
    switch (call.kind()) {
      case MPIEXEC -> mpiexec(call);
      case TRANSFER -> {
        pending.put(call, () -> {});
        new Transfers(context, call).start(ending -> answer(call, ending));
      }
      case SITE -> {
        List<String> command = SiteCommands.replace(call, context.findings());
        when(simulation.nowPs(), call, () -> context.standIns().replace(call, command));
      }
      case RANKS_ENDED -> answer(call, close(group.orElseThrow(), call.arguments()));
      case PROGRAM -> {
        group
            .orElseThrow(
                () -> new BadInput("its mpiexec has ended. Let each rank wait for what it starts."))
            .hold(call);
        pending.put(call, () -> {});
      }
    }
  }

  private Termination close(CommandRanks group, List<String> statuses) {
    groups.remove(group);
    return mpiexec.release(group.seated, group.end(statuses));
  }

  private void mpiexec(Call call) {
    if (MpiexecLine.isQuery(call.arguments())) {
      answer(
          call,
          new Termination(
              JobStatus.COMPLETED,
              0,
              "This is Fujizuka's stand-in for mpiexec. Its manual lists the options."));
      return;
    }
    Mpiexec.Seated seated = mpiexec.seat(call);
    try {
      if (mpiexec.isOfCommands(seated)) {
        try {
          HostCapacity.requireForCommands(seated.ranks());
        } catch (BadInput tooBig) {
          answer(
              call,
              mpiexec.release(seated, new Termination(JobStatus.REFUSED, 1, tooBig.getMessage())));
          return;
        }
        CommandRanks group = new CommandRanks(context, mpiexec, call, seated);
        groups.add(group);
        when(simulation.nowPs() + group.startUpPs(), call, group::start);
        return;
      }
      Runnable kill =
          mpiexec.launch(
              seated,
              mpiexec.parts(seated),
              seated.output(),
              false,
              ending -> answer(call, mpiexec.release(seated, ending)));
      pending.put(
          call,
          () -> {
            kill.run();
            var _ = mpiexec.release(seated, Termination.COMPLETED);
          });
    } catch (BadInput mistake) {
      answer(call, mpiexec.release(seated, Termination.failed(mistake.getMessage())));
    }
  }

  /** Once no rank of the group sleeps any more, no other call will come. */
  private void launchIfAllWait(CommandRanks group) {
    List<Call> held = group.held();
    if (held.isEmpty()
        || (held.size() < group.seated.ranks()
            && (clock.sleepsUnder(group.call.pid())
                || pending.keySet().stream().filter(group::owns).count() > held.size()))) {
      return;
    }
    Consumer<Termination> answerAll =
        ending -> {
          Optional.of(ending)
              .filter(each -> each.outcome() == JobStatus.FAILED)
              .ifPresent(each -> script.fail(Mpiexec.PREFIX + each.message()));
          held.stream().filter(pending::containsKey).forEach(call -> answer(call, ending));
        };
    try {
      Runnable kill = group.launch(answerAll);
      held.forEach(
          call ->
              pending.put(
                  call,
                  () -> {
                    kill.run();
                    held.stream()
                        .filter(pending::containsKey)
                        .forEach(
                            other -> answer(other, Termination.failed("another rank was killed.")));
                  }));
    } catch (BadInput mistake) {
      answerAll.accept(Termination.failed(mistake.getMessage()));
    }
  }

  private void answer(Call call, Termination ending) {
    answerAt(simulation.nowPs(), call, ending);
  }

  private void answerAt(long picos, Call call, Termination ending) {
    when(
        picos,
        call,
        () -> {
          if (ending.outcome() == JobStatus.DEADLOCK && call.isMpiexec() && clock.isTimed(call)) {
            script.hang(ending);
            pending.put(call, () -> {});
            return;
          } else if (ending.killsJob()) {
            script.kill(ending);
            return;
          }
          boolean failed = ending.outcome() == JobStatus.FAILED;
          if (failed && call.isMpiexec()) {
            script.fail(Mpiexec.PREFIX + ending.message());
          } else if (failed && call.kind() == Call.Kind.TRANSFER) {
            context.findings().warn(JobStorage.firstFew(ending.message().lines().toList()));
          }
          context
              .standIns()
              .answer(
                  call,
                  ending.exitStatus(),
                  !failed || call.kind() == Call.Kind.TRANSFER
                      ? ending.message()
                      : call.title() + ": " + ending.message());
        });
  }

  /**
   * One call goes on at a time, so that the order of the script's processes is that of virtual
   * time.
   */
  private void when(long picos, Call call, Runnable release) {
    pending.put(
        call,
        simulation.at(
            picos,
            () -> {
              pending.remove(call);
              beforeRelease();
              release.run();
            }));
  }

  private void beforeRelease() {
    mpiexec.flush();
    script.wake();
  }
}
