package org.fujizuka.tools.report.internal;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fujizuka.protocol.recording.Leg;
import org.fujizuka.protocol.recording.WaitCause;
import org.fujizuka.runtime.result.CallLine;
import org.fujizuka.runtime.result.LaunchPath;
import org.fujizuka.runtime.result.LaunchProfile;

/** Finds the time that a launch's critical path spends in MPI. */
final class MessageCauses {
  /** Partners are far apart if a byte that leaves its node travels more hops than this. */
  private static final double FAR_HOPS = 2;

  private static final Pattern BETWEEN_TWO =
      Pattern.compile(
          "(FJ)?MPI_(.{0,2}[sS]end.*|.{0,2}[rR]ecv.*|Wait.*|Test.*|.*[pP]robe|Start.*|Prequest.*|.?[nN]eighbor_.*)");

  private final LaunchProfile launch;
  private final RecordedJob job;
  private final LaunchPath path;

  private MessageCauses(LaunchProfile launch, RecordedJob job) {
    this.launch = launch;
    this.job = job;
    path = launch.path();
  }

  static Stream<Cause> of(LaunchProfile launch, RecordedJob job) {
    MessageCauses causes = new MessageCauses(launch, job);
    return Stream.of(
            causes.stall().stream(),
            causes.lateReceivers().stream(),
            causes.betweenTwo().stream(),
            causes.collectives())
        .flatMap(some -> some);
  }

  private static boolean isBetweenTwo(CallLine call) {
    return BETWEEN_TWO.matcher(call.name()).matches();
  }

  private Optional<LaunchPath.AtCall> longestWait(ToDoubleFunction<LaunchPath.AtCall> seconds) {
    return path.calls().stream()
        .filter(call -> isBetweenTwo(call.call()))
        .max(Comparator.comparingDouble(seconds));
  }

  private Optional<Cause> stall() {
    double seconds = path.seconds(Leg.Kind.STALL);
    return path.parts().stream()
        .filter(part -> part.kind() == Leg.Kind.STALL)
        .findFirst()
        .map(
            top ->
                Cause.at(
                    Cause.Kind.RENDEZVOUS_STALL,
                    "A rendezvous stalls while a rank computes",
                    top.call().line(),
                    "A long message moves only while both its ranks are in MPI, so it waits for "
                        + top.call()
                        + " instead of overlapping the computation. That costs "
                        + Causes.share(seconds, launch)
                        + ".",
                    seconds));
  }

  /** What imbalance and stalls explain is theirs. */
  private Optional<Cause> lateReceivers() {
    double waited =
        path.calls().stream()
            .filter(call -> isBetweenTwo(call.call()))
            .mapToDouble(call -> call.waiting(WaitCause.PROTOCOL))
            .sum();
    double seconds = waited - path.gains().perfectBalance() - path.seconds(Leg.Kind.STALL);
    return longestWait(call -> call.waiting(WaitCause.PROTOCOL))
        .map(
            top ->
                Cause.at(
                    Cause.Kind.PROTOCOL,
                    "Messages wait for a rendezvous or a connection",
                    top.call().line(),
                    "A long message needs its receive first, and the first to a peer needs a"
                        + " connection. The mean rank waits for those for "
                        + Causes.share(waited, launch)
                        + ", most of all in "
                        + top.call()
                        + ".",
                    seconds));
  }

  private double onPath(Predicate<CallLine> calls, Leg.Kind... kinds) {
    return path.parts().stream()
        .filter(part -> List.of(kinds).contains(part.kind()) && calls.test(part.call()))
        .mapToDouble(LaunchPath.Part::seconds)
        .sum();
  }

  private Optional<Cause> betweenTwo() {
    return longestWait(
            call -> call.waiting(WaitCause.TRANSFER) + call.waiting(WaitCause.CONTENTION))
        .map(top -> betweenTwo(top.call()));
  }

  private Cause betweenTwo(CallLine call) {
    double transfer = onPath(MessageCauses::isBetweenTwo, Leg.Kind.TRANSFER);
    double contention = onPath(MessageCauses::isBetweenTwo, Leg.Kind.CONTENTION);
    double library = onPath(MessageCauses::isBetweenTwo, Leg.Kind.LIBRARY);
    double seconds = transfer + contention + library;
    String text =
        "Messages take "
            + Causes.share(seconds, launch)
            + ", and ranks wait for them most in "
            + call
            + ". ";
    String busiest =
        new LinkLoads(launch, job)
            .busiest()
            .map(link -> " The busiest link is " + link + ".")
            .orElse("");
    String shared =
        "Other traffic adds "
            + Numbers.seconds(contention)
            + " to the "
            + Numbers.seconds(transfer)
            + " that they need on idle links.";
    double hops = meanHops();
    if (library > transfer + contention) {
      long messages = Arrays.stream(launch.messagesByHops()).sum() / launch.placement().ranks();
      return Cause.at(
          Cause.Kind.MESSAGES,
          "The library's work for each message",
          call.line(),
          text
              + "Of that, "
              + Numbers.seconds(library)
              + " is spent in the library, on "
              + Numbers.count(messages, "message")
              + " a rank.",
          seconds);
    } else if (hops > FAR_HOPS) {
      return Cause.at(
          Cause.Kind.RANK_MAP,
          "A bad rank map: ranks that talk lie far apart",
          call.line(),
          text
              + String.format(Locale.ROOT, "A byte that leaves its node travels %.1f hops. ", hops)
              + shared
              + busiest,
          seconds);
    }
    return contention > transfer
        ? Cause.at(
            Cause.Kind.CONTENTION,
            "Contention: messages share links and TNIs",
            call.line(),
            text + shared + busiest,
            seconds)
        : Cause.at(
            Cause.Kind.MESSAGES,
            "The transfer of messages",
            call.line(),
            text + shared + busiest,
            seconds);
  }

  private double meanHops() {
    long[] bytes = launch.bytesByHops();
    return IntStream.range(1, bytes.length)
            .mapToDouble(hops -> (double) hops * (double) bytes[hops])
            .sum()
        / (double) Math.max(1, Arrays.stream(bytes).skip(1).sum());
  }

  /** The calls of every other kind, each by itself. */
  private Stream<Cause> collectives() {
    return path.parts().stream()
        .filter(part -> !part.kind().isOwnWork())
        .map(LaunchPath.Part::call)
        .distinct()
        .filter(call -> !isBetweenTwo(call) && !call.name().equals(Leg.OTHER_CALLS))
        .map(
            call -> {
              double contention = onPath(call::equals, Leg.Kind.CONTENTION);
              double library = onPath(call::equals, Leg.Kind.LIBRARY);
              double seconds =
                  contention + library + onPath(call::equals, Leg.Kind.TRANSFER, Leg.Kind.PROTOCOL);
              return Cause.at(
                  Cause.Kind.COLLECTIVE,
                  "The time of " + call.name(),
                  call.line(),
                  "Apart from waiting for late ranks, it takes "
                      + Causes.share(seconds, launch)
                      + ". Of that, "
                      + Numbers.seconds(library)
                      + " is the library's own work, and "
                      + Numbers.seconds(contention)
                      + " is contention.",
                  seconds);
            });
  }
}
