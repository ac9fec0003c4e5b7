package org.fujizuka.tools.report.internal;

import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import org.fujizuka.protocol.profile.PlaceTime;
import org.fujizuka.runtime.result.CodeProfile;
import org.fujizuka.runtime.result.TimeShares;

/** Adds the advice on a job's counted computation, if that is a notable part of its time. */
final class CodeAdviser {
  /** A smaller fraction of the time is not worth advice. */
  private static final double NOTABLE = 0.2;

  private final RecordedJob recorded;
  private final CodeProfile code;
  private final Section section;
  private final ToDoubleFunction<CodeProfile.Row> shares;

  private CodeAdviser(RecordedJob recorded, Section section) {
    this.recorded = recorded;
    this.section = section;
    code = recorded.code();
    shares = code.shares();
  }

  static void addTo(Section section, RecordedJob recorded) {
    TimeShares time = recorded.timeShares();
    if (time.compute() > NOTABLE * (time.compute() + time.mpi() + time.io())) {
      new CodeAdviser(recorded, section).advise();
    }
  }

  private void advise() {
    code.loops().stream().filter(row -> share(row) > NOTABLE).forEach(this::onLoop);
    double waiting = code.waitingShare();
    // Threads in other CMGs are slow through no fault of how the work is shared out.
    if (waiting - shareOf(code.loops(), row -> row.limit() == PlaceTime.Limit.RING) > NOTABLE) {
      section
          .heading("Let the threads wait less")
          .text(
              "The main thread spends "
                  + Numbers.percent(waiting)
                  + " of the computation on starting threads and waiting for them. Even out their"
                  + " work, or use fewer and larger parallel regions.");
    }
    double onPipes =
        shareOf(
            code.loops(),
            row -> row.limit() == PlaceTime.Limit.INSTRUCTIONS && row.place().lanes() > 1);
    double onMemory = shareOf(code.loops(), row -> row.limit() == PlaceTime.Limit.MEMORY);
    List<Double> pipes = recorded.job().machine().processor().ecoStatePipes();
    boolean hasAllPipes = pipes.get(recorded.job().ecoState()) >= Collections.max(pipes);
    if (onPipes > NOTABLE && !hasAllPipes) {
      onEcoState(
          "Try all the floating-point pipes",
          "Vector loops that their instructions limit take " + Numbers.percent(onPipes),
          ", and this eco_state turns some pipes off.");
    } else if (onMemory > 1 - NOTABLE && hasAllPipes && pipes.size() > 1) {
      onEcoState(
          "Save energy",
          "Loops that wait for memory take " + Numbers.percent(onMemory),
          ", and do not need all the pipes.");
    }
  }

  private void onEcoState(String title, String evidence, String reason) {
    int states = recorded.job().machine().processor().ecoStatePipes().size();
    section
        .heading(title)
        .textWithCode(
            evidence
                + " of the computation"
                + reason
                + " Run `fujizuka compare SCRIPT --vary eco_state=0,"
                + (states - 1)
                + "`.");
  }

  private void onLoop(CodeProfile.Row loop) {
    String at = "the loop at " + loop.place().shortSource();
    String evidence = "It takes " + Numbers.percent(share(loop)) + " of the computation";
    if (loop.limit() == PlaceTime.Limit.RING) {
      section
          .heading("Spread the data of " + at + " over the CMGs")
          .textWithCode(
              evidence
                  + ", and all its threads draw on the memory of one CMG. Run a rank on each CMG,"
                  + " or set `XOS_MMM_L_PAGING_POLICY=demand:demand:demand` and let the threads"
                  + " initialise their own parts.");
    } else if (loop.limit() == PlaceTime.Limit.MEMORY || loop.limit() == PlaceTime.Limit.L2) {
      section
          .heading("Move less data in " + at)
          .text(
              evidence
                  + ", and is limited by "
                  + loop.limit().words()
                  + ". Block it so that it reuses what is in the cache, or join it with the loops"
                  + " over the same arrays.");
    } else if (loop.place().lanes() == 1) {
      section
          .heading("Vectorise " + at)
          .text(
              evidence
                  + ", and is scalar. A vector loop needs -Kfast or its like, no calls, no"
                  + " dependences between its iterations, and in C pointers that are restrict.");
    } else if (loop.limit() == PlaceTime.Limit.LATENCY) {
      section
          .heading("Shorten the chains of operations in " + at)
          .text(
              evidence
                  + ", and waits for the results of its instructions. Split a long body, or make"
                  + " the innermost loop a longer one.");
    }
  }

  private double share(CodeProfile.Row row) {
    return shares.applyAsDouble(row);
  }

  private double shareOf(List<CodeProfile.Row> rows, Predicate<CodeProfile.Row> chosen) {
    return rows.stream().filter(chosen).mapToDouble(this::share).sum();
  }
}
