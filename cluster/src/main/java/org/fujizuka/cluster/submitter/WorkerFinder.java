package org.fujizuka.cluster.submitter;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fujizuka.cluster.connection.BuildChecksum;
import org.fujizuka.cluster.connection.HostPort;
import org.fujizuka.cluster.connection.Messenger;
import org.fujizuka.cluster.connection.RunConnections;
import org.fujizuka.protocol.run.HostMessage;
import org.fujizuka.runtime.hosts.HostCapacity;
import org.fujizuka.runtime.hosts.HostFailure;
import org.jspecify.annotations.Nullable;

/**
 * Finds free workers and hires them, all or none, so that two submitters cannot block each other.
 */
final class WorkerFinder {
  /** Hired workers, in the order of their partitions. */
  record Reservation(
      RunConnections party, List<HostMessage.Offer> workers, List<HostCapacity> rooms) {
    List<String> addresses() {
      return workers.stream().map(HostMessage.Offer::from).toList();
    }
  }

  private static final Duration ROUND = Duration.ofMillis(100);
  private static final Duration QUIET = Duration.ofSeconds(10);
  private static final Duration ANSWER = Duration.ofSeconds(4);

  private static final Duration FREEING = Duration.ofSeconds(20);

  private record Heard(HostMessage.Offer offer, long atNanos) {}

  private final Messenger switchboard;
  private final List<HostPort> contacts;
  private final Map<String, Heard> heard = new ConcurrentSkipListMap<>();
  private final BlockingQueue<HostMessage.Reserved> answers = new LinkedBlockingQueue<>();
  private volatile @Nullable RunConnections party;

  WorkerFinder(Messenger switchboard, List<HostPort> contacts) {
    this.contacts = contacts;
    this.switchboard = switchboard;
    switchboard.setReceiver(this::onMessage);
    switchboard.everySecond(() -> party().ifPresent(RunConnections::tick));
  }

  /** The latest that it has hired or tried to. */
  Optional<RunConnections> party() {
    return Optional.ofNullable(party);
  }

  private void onMessage(HostMessage message) {
    switch (message) {
      case HostMessage.Offer offer -> heard.put(offer.from(), new Heard(offer, System.nanoTime()));
      case HostMessage.Reserved answer -> answers.add(answer);
      case HostMessage.OfRun ofRun -> party().ifPresent(current -> current.onMessage(ofRun));
      case HostMessage.Hello _, HostMessage.Reserve _ -> {}
    }
  }

  /** {@code waiting} hears once if it takes long, and {@code check} may throw to give up. */
  Reservation reserve(WorkerRequest hiring, Consumer<String> waiting, Runnable check)
      throws InterruptedException {
    long startNanos = System.nanoTime();
    boolean told = false;
    while (true) {
      check.run();
      List<HostMessage.Offer> offers = ask(contacts.stream().flatMap(HostPort::resolved));
      List<HostMessage.Offer> free = free(offers, hiring);
      Optional<Reservation> crew =
          free.size() == hiring.workers() ? tryToReserve(free) : Optional.empty();
      if (crew.isPresent()) {
        return crew.get();
      } else if (since(startNanos).compareTo(hiring.patience()) > 0) {
        throw new HostFailure(
            "gave up after "
                + hiring.patience().toSeconds()
                + " s: "
                + shortage(hiring, offers, free.size()));
      } else if (!told && since(startNanos).compareTo(QUIET) > 0) {
        waiting.accept(
            "waiting for up to "
                + hiring.patience().toSeconds()
                + " s: "
                + shortage(hiring, offers, free.size()));
        told = true;
      }
    }
  }

  /**
   * Hires as many as before if it can, and else all that are free once they have had time to be.
   */
  Optional<Reservation> reserveAgain(Reservation old, WorkerRequest hiring)
      throws InterruptedException {
    heard.clear();
    long startNanos = System.nanoTime();
    while (true) {
      List<HostMessage.Offer> offers =
          ask(
              Stream.concat(
                  old.addresses().stream(), contacts.stream().flatMap(HostPort::resolved)));
      List<HostMessage.Offer> free = free(offers, hiring);
      Duration waited = since(startNanos);
      boolean settled =
          free.size() == hiring.workers()
              || waited.compareTo(free.size() == offers.size() ? ANSWER : FREEING) > 0;
      Optional<Reservation> crew =
          settled && !free.isEmpty() ? tryToReserve(free) : Optional.empty();
      if (crew.isPresent()
          || (settled && offers.isEmpty())
          || waited.compareTo(hiring.patience().plus(FREEING)) > 0) {
        return crew;
      }
    }
  }

  private static List<HostMessage.Offer> free(
      List<HostMessage.Offer> offers, WorkerRequest hiring) {
    return offers.stream()
        .filter(each -> each.free() && each.build().equals(BuildChecksum.NAME))
        .limit(hiring.workers())
        .toList();
  }

  /** Asks some workers, and all that they have named. Returns the offers heard of late. */
  private List<HostMessage.Offer> ask(Stream<String> workers) throws InterruptedException {
    Stream.concat(workers, heard.values().stream().flatMap(each -> each.offer().members().stream()))
        .distinct()
        .forEach(worker -> switchboard.send(worker, new HostMessage.Hello(switchboard.address())));
    // At random, so that two submitters do not collide again and again.
    Thread.sleep(ROUND.plusMillis(ThreadLocalRandom.current().nextLong(ROUND.toMillis())));
    heard.values().removeIf(each -> since(each.atNanos()).compareTo(ANSWER) > 0);
    return heard.values().stream().map(Heard::offer).toList();
  }

  private Optional<Reservation> tryToReserve(List<HostMessage.Offer> offers)
      throws InterruptedException {
    long run = ThreadLocalRandom.current().nextLong();
    List<String> workers = offers.stream().map(HostMessage.Offer::from).toList();
    RunConnections attempt = new RunConnections(switchboard, run, switchboard.address(), workers);
    party = attempt;
    workers.forEach(
        worker ->
            switchboard.send(worker, new HostMessage.Reserve(switchboard.address(), run, workers)));
    List<HostCapacity> rooms = new ArrayList<>();
    while (rooms.size() < workers.size()) {
      HostMessage.Reserved answer = answers.poll(ANSWER.toMillis(), TimeUnit.MILLISECONDS);
      if (answer == null || (answer.run() == run && !answer.accepted())) {
        attempt.close("");
        return Optional.empty();
      } else if (answer.run() == run) {
        String host = answer.from().substring(0, answer.from().lastIndexOf(':') + 1);
        rooms.add(
            new HostCapacity(answer.processes(), answer.descriptors(), answer.memoryBytes())
                .sharedBy(workers.stream().filter(worker -> worker.startsWith(host)).count()));
      }
    }
    return Optional.of(new Reservation(attempt, offers, List.copyOf(rooms)));
  }

  private String shortage(WorkerRequest hiring, List<HostMessage.Offer> offers, int free) {
    if (offers.isEmpty()) {
      return "no worker answers at "
          + contacts.stream().map(HostPort::toString).collect(Collectors.joining(","))
          + ". Check that it runs with that --host and --port, that it can reach this host, and"
          + " that both sides have the same --tls or --insecure, or else the same user.";
    }
    return free
        + " of the "
        + hiring.workers()
        + " workers needed are free, and "
        + offers.size()
        + " answer. "
        + offers.stream()
            .filter(each -> !each.build().equals(BuildChecksum.NAME))
            .findFirst()
            .map(
                other ->
                    other.from()
                        + " runs build "
                        + other.build()
                        + ", not "
                        + BuildChecksum.NAME
                        + ". Run the same everywhere.")
            .orElse("Start more, ask for fewer, or raise --wait.");
  }

  private static Duration since(long nanos) {
    return Duration.ofNanos(System.nanoTime() - nanos);
  }
}
