package org.fujizuka.cli.commands;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.fujizuka.cli.options.RegionValue;
import org.fujizuka.cli.terminal.Terminal;
import org.fujizuka.cli.terminal.ToolListener;
import org.fujizuka.cluster.Outcome;
import org.fujizuka.cluster.Result;
import org.fujizuka.cluster.Scenario;
import org.fujizuka.cluster.Submission;
import org.fujizuka.config.units.Figures;
import org.fujizuka.runtime.output.BadUsage;
import org.fujizuka.runtime.result.ExitStatus;
import org.fujizuka.tools.calibrate.Calibrated;
import org.fujizuka.tools.calibrate.Calibration;

/** {@code fujizuka run --calibrate}: runs a script until it takes the times that the user gives. */
public final class CalibratedRun {
  private static final class Progress extends ToolListener {
    @Override
    public void onResult(Result result) {
      super.onResult(result);
      result
          .jobId()
          .ifPresent(
              id ->
                  Terminal.reply(
                      "calibrating: job " + id + " took " + Figures.of(result.seconds()) + " s"));
    }
  }

  private final Progress progress = new Progress();
  private final Submission submission;
  private Calibration calibration;

  /** Throws {@link BadUsage} if a value is wrong. */
  CalibratedRun(Scenario scenario, List<String> scripts, List<String> measured) {
    if (scripts.size() > 1) {
      throw new BadUsage("--calibrate takes one script. Calibrate each by itself");
    }
    submission = scenario.submitScript(Path.of(scripts.getFirst()));
    calibration = Calibration.of(submission).listener(progress);
    for (String text : measured) {
      RegionValue time =
          RegionValue.parse(
              "--calibrate",
              text,
              "the job's seconds such as 340, or a region's such as solver=12.5");
      calibration =
          BadUsage.checked(
              () ->
                  time.region().isEmpty()
                      ? calibration.wholeJob(time.number())
                      : calibration.region(time.region(), time.number()));
    }
  }

  /** Passes the last run on to be shown, and returns the exit status. */
  int run(Consumer<Result> show) {
    return progress.exitStatusOf(
        () -> {
          Calibrated found =
              BadUsage.checked(() -> progress.onEmulator(submission, calibration::run));
          show.accept(found.result());
          return conclude(found);
        });
  }

  private static int conclude(Calibrated found) {
    if (found.isReproduced()) {
      Terminal.say("Calibrated. Give other runs: " + found.options());
      return 0;
    } else if (found.result().outcome() == Outcome.REFUSED) {
      return ExitStatus.REFUSED;
    } else if (found.result().exitStatus() != 0) {
      Terminal.say("Not calibrated, since the job did not complete with " + found.options());
      return found.result().exitStatus();
    }
    Terminal.say(
        "Not calibrated: after "
            + found.runs()
            + " runs, a time is still off by over 0.5 % with "
            + found.options());
    return ExitStatus.EMULATOR_FAILED;
  }
}
