package org.fujizuka.runtime.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fujizuka.runtime.job.PlannedJob.ps;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.fujizuka.config.Machine;
import org.fujizuka.protocol.run.Step;
import org.fujizuka.runtime.result.JobStatus;
import org.fujizuka.runtime.result.Termination;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class JobLimitTest {
  private static final long LIMIT_PS = ps(90);
  private static final String RESOURCES = "node=2,elapse=90";

  private final Machine machine = Machine.standard();

  private static PlannedJob run(Consumer<PlannedJob> plan) {
    PlannedJob job = new PlannedJob(RESOURCES, plan);
    PlannedJob.runAll(job);
    return job;
  }

  /** Its script catches the signal, and exits some time later. */
  private static PlannedJob exitingAfterSignal(long picos) {
    return run(
        script ->
            script
                .run()
                .listen(
                    signal -> {
                      assertThat(signal).isEqualTo(Step.SIGXCPU);
                      script.after(
                          picos, () -> script.finish(script.run().limit().reached().orElseThrow()));
                    }));
  }

  @Test
  void aJobThatEndsExactlyAtItsLimitCompletes() {
    assertThat(run(script -> script.finishAfter(LIMIT_PS)).termination())
        .isEqualTo(Termination.COMPLETED);
  }

  @Test
  void aJobThatWouldTakeAPicosecondLongerIsKilledAtItsLimit() {
    PlannedJob job = run(script -> script.finishAfter(LIMIT_PS + 1));

    assertThat(job.termination().outcome()).isEqualTo(JobStatus.ELAPSE_LIMIT);
    assertThat(job.termination().message()).contains("limit of 90 s (PJM CODE 11)");
    assertThat(job.run().elapsedPs()).isEqualTo(LIMIT_PS);
  }

  @Test
  void aScriptThatIgnoresTheSignalIsKilledAfterTheGraceTime() {
    assertThat(exitingAfterSignal(ps(1000)).run().elapsedPs())
        .isEqualTo(LIMIT_PS + ps(machine.site().graceSeconds()));
  }

  @Test
  void theTimeForTheSignalAndTheExitToTravelIsNotCharged() {
    long travelPs = 2 * (machine.startPs() + machine.exitPs());

    // The signal comes a picosecond after the limit.
    assertThat(exitingAfterSignal(travelPs - 1).run().elapsedPs()).isEqualTo(LIMIT_PS);
    assertThat(exitingAfterSignal(travelPs).run().elapsedPs()).isEqualTo(LIMIT_PS + 1 + travelPs);
  }

  @Test
  void aNodeFailureEndsTheJobWithNoSignal() {
    List<Integer> signals = new ArrayList<>();
    PlannedJob job = new PlannedJob(RESOURCES, script -> script.run().listen(signals::add));
    PlannedJob.runAll(new FakeHosts(), Optional.of(new NodeFailure(1, 30)), job);

    assertThat(job.termination().outcome()).isEqualTo(JobStatus.NODE_FAILURE);
    assertThat(job.run().elapsedPs()).isEqualTo(ps(30));
    assertThat(signals).isEmpty();
  }

  @Test
  void theFailureOfANodeBesideTheJobLeavesItRunning() {
    PlannedJob job = new PlannedJob(RESOURCES, script -> script.finishAfter(ps(60)));
    PlannedJob.runAll(new FakeHosts(), Optional.of(new NodeFailure(2, 30)), job);

    assertThat(job.termination()).isEqualTo(Termination.COMPLETED);
  }
}
