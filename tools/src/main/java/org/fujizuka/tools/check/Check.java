package org.fujizuka.tools.check;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.fujizuka.cluster.Internals;
import org.fujizuka.cluster.Submission;
import org.fujizuka.config.Machine;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.config.mca.Mca;
import org.fujizuka.jobs.Job;
import org.fujizuka.jobs.input.Findings;
import org.fujizuka.mpi.internal.collective.selection.Algorithms;
import org.fujizuka.runtime.result.JobReport;
import org.fujizuka.runtime.result.JobStatus;
import org.fujizuka.runtime.submission.AcceptedJob;
import org.fujizuka.runtime.submission.JobSpec;
import org.fujizuka.runtime.submission.Work;
import org.fujizuka.tools.internal.Refusals;

/**
 * Judges a job as PJM would, and finds what would fail later, as {@code fujizuka check} does. It
 * runs nothing and writes nothing.
 *
 * {@snippet :
 * Verdict verdict = Check.of(Scenario.defaults().submitScript(Path.of("job.sh")));
 * boolean fine = verdict.isAccepted() && !verdict.wouldFail();
 * }
 */
public final class Check {
  private final Map<List<Object>, Machine> machines = new HashMap<>();

  private Check() {}

  /**
   * Judges one job. A job that PJM would refuse gives a verdict, not an exception.
   *
   * @throws IllegalArgumentException if its machine or its site file cannot be loaded
   */
  public static Verdict of(Submission submission) {
    return new Check().judge(submission);
  }

  /** Judges each job by itself, and reads a machine that several share only once. */
  public static List<Verdict> ofEach(List<Submission> submissions) {
    return submissions.stream().map(new Check()::judge).toList();
  }

  private Verdict judge(Submission submission) {
    JobSpec spec = Internals.specOf(submission);
    Machine machine =
        machines.computeIfAbsent(
            List.of(spec.machineChoice(), spec.variation().machine()),
            _ -> Refusals.asIllegalArgument(spec::machine));
    // The JSON result has a script's path as it was given, even if that is "-".
    String script = spec.work() instanceof Work.Script(String path) ? path : submission.name();
    Findings findings = new Findings();
    try {
      JobSummary summary =
          spec.work() instanceof Work.Loaded program
              ? checkProgram(spec, program, machine, findings)
              : checkScript(spec, machine, findings);
      return new Verdict(
          submission.name(),
          JobReport.unrun(script, findings, JobStatus.COMPLETED, Optional.of(summary.job())),
          summary.lines());
    } catch (BadInput refusal) {
      findings.refuse(refusal);
      return new Verdict(
          submission.name(),
          JobReport.unrun(script, findings, JobStatus.REFUSED, Optional.empty()),
          List.of());
    }
  }

  private static JobSummary checkScript(JobSpec spec, Machine machine, Findings findings) {
    AcceptedJob accepted = spec.judge(machine, findings);
    return JobSummary.of(accepted.job(), ScriptCheck.of(spec, accepted), findings);
  }

  private static JobSummary checkProgram(
      JobSpec spec, Work.Loaded program, Machine machine, Findings findings) {
    Job job = spec.submit(machine, findings);
    // This refuses the name of a built-in program that does not exist.
    var _ = program.executable().get();
    Mca mca = machine.mca().with(spec.variation().mca(), Algorithms.ALL, findings::warn);
    return JobSummary.of(job, new LaunchSettings(mca, Optional.empty(), Set.of()), findings);
  }
}
