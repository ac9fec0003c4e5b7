package org.fujizuka.bridge.calls;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.fujizuka.bridge.abi.Abi;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.PersistentRequest;
import org.fujizuka.mpi.Request;
import org.fujizuka.mpi.Status;

/** The calls on requests and statuses. */
final class CompletionCalls {
  private static final int CANCELLED_AT = 12;
  private static final int BYTES_AT = 16;

  private final Call call;
  private final String parameter;
  private final long[] handles;

  /** The requests that are neither null nor inactive, and their places among the handles. */
  private final List<Pending> live = new ArrayList<>();

  private final IntArrayList places = new IntArrayList();

  private CompletionCalls(Call call) {
    this.call = call;
    call.mpi();
    parameter = call.has("request") ? "request" : "array_of_requests";
    handles =
        call.has("request")
            ? new long[] {call.value(parameter)}
            : call.numbers(parameter, (int) call.posted.words()[0]);
    for (int place = 0; place < handles.length; place++) {
      Pending pending =
          handles[place] == 0
              ? null
              : call.rank.handles.get(Pending.class, handles[place], parameter);
      if (pending != null && call.rank.services.isLive(pending.request())) {
        live.add(pending);
        places.add(place);
      }
    }
  }

  static void addTo(Handlers all) {
    all.on(
        "Wait",
        call ->
            new CompletionCalls(call)
                .completeAll(requests -> requests.length == 0 || requests[0].await() != null));
    all.on(
        "Test",
        call ->
            new CompletionCalls(call)
                .completeAll(requests -> requests.length == 0 || requests[0].test()));
    all.on(
        "Waitall",
        call ->
            new CompletionCalls(call)
                .completeAll(
                    requests -> {
                      call.mpi().awaitAll(requests);
                      return true;
                    }));
    all.on("Testall", call -> new CompletionCalls(call).completeAll(call.mpi()::testAll));
    all.on("Waitany", call -> new CompletionCalls(call).completeAny(call.mpi()::awaitAny));
    all.on("Testany", call -> new CompletionCalls(call).completeAny(call.mpi()::testAny));
    all.on("Waitsome", call -> new CompletionCalls(call).completeSome(call.mpi()::awaitSome));
    all.on("Testsome", call -> new CompletionCalls(call).completeSome(call.mpi()::testSome));
    all.on("Request_get_status", call -> new CompletionCalls(call).peek());
    all.on("Start FJMPI_Prequest_start", call -> start(call, call.value("request")));
    all.on(
        "Startall FJMPI_Prequest_startall",
        call ->
            Arrays.stream(call.numbers("array_of_requests", call.count("count")))
                .forEach(handle -> start(call, handle)));
    all.on("Cancel", call -> call.object(Pending.class, "request").request().cancel());
    all.on("Request_free", CompletionCalls::free);
    addStatusCalls(all);
  }

  private static void addStatusCalls(Handlers all) {
    all.on(
        "Test_cancelled",
        call ->
            call.put(
                "flag",
                call.rank.memory.number(call.word("status") + CANCELLED_AT, Integer.BYTES)));
    all.on(
        "Status_set_cancelled",
        call ->
            call.rank.memory.putNumbers(
                call.word("status") + CANCELLED_AT,
                Integer.BYTES,
                call.integer("flag") == 0 ? 0 : 1));
    all.on(
        "Get_count",
        call -> {
          long size = call.type("datatype").map.size();
          long bytes = bytesOf(call);
          call.put(
              "count",
              size == 0
                  ? 0
                  : bytes % size != 0 || bytes / size > Integer.MAX_VALUE
                      ? Comm.UNDEFINED
                      : bytes / size);
        });
    all.on(
        "Get_elements Get_elements_x",
        call ->
            call.put(
                "count",
                Math.max(Comm.UNDEFINED, call.type("datatype").elementsIn(bytesOf(call)))));
    all.on(
        "Status_c2f Status_f2c",
        call ->
            call.rank.memory.put(
                call.posted.words()[1],
                call.rank.memory.bytes(call.posted.words()[0], Call.STATUS_BYTES).array()));
  }

  private static long bytesOf(Call call) {
    return call.rank.memory.number(call.word("status") + BYTES_AT, Long.BYTES);
  }

  private static void start(Call call, long handle) {
    Pending pending = call.rank.handles.get(Pending.class, handle, "a request");
    call.blamed = pending.owner();
    if (!(pending.request() instanceof PersistentRequest persistent)) {
      throw Errors.of(
          "REQUEST", "a request is not persistent", "Make it with MPI_Send_init or MPI_Recv_init");
    }
    persistent.start();
  }

  private static void free(Call call) {
    Request request = call.object(Pending.class, "request").request();
    List<Request> orphans = call.rank.state.orphans;
    request.free();
    if (Integer.bitCount(orphans.size()) == 1) {
      orphans.removeIf(each -> !call.rank.services.isSending(each));
    }
    if (call.rank.services.isSending(request)) {
      orphans.add(request);
    }
    call.clear("request");
  }

  /**
   * Runs a wait or a test. If a request has failed, it is freed, and its communicator is blamed.
   */
  private <T> T attempt(Function<Request[], T> completion) {
    try {
      return completion.apply(live.stream().map(Pending::request).toArray(Request[]::new));
    } catch (MpiException failed) {
      int[] codes = new int[handles.length];
      for (int i = 0; i < live.size(); i++) {
        codes[places.getInt(i)] = settle(i);
      }
      call.put(parameter, handles);
      if (!call.has("array_of_statuses")) {
        throw failed;
      }
      for (int place = 0;
          place < codes.length && call.word("array_of_statuses") != 0 && !call.has("outcount");
          place++) {
        call.rank.memory.putNumbers(
            statusAt(place) + 2 * Integer.BYTES, Integer.BYTES, codes[place]);
      }
      boolean fatal = call.blamed == null || call.blamed.errorHandler.equals(ErrorHandler.FATAL);
      throw fatal ? failed : Errors.of("IN_STATUS", "a request has failed", "See the statuses");
    }
  }

  /** Returns the error code of one request after a failure. */
  private int settle(int index) {
    Pending pending = live.get(index);
    if (call.rank.services.isLive(pending.request())) {
      return Abi.value("ERR_PENDING");
    }
    retire(index, call.has("outcount") ? 0 : statusAt(places.getInt(index)));
    try {
      pending.request().await();
      return 0;
    } catch (MpiException again) {
      call.blamed = pending.owner();
      return Errors.codeOf(again);
    }
  }

  private long statusAt(int place) {
    return call.has("status")
        ? call.word("status")
        : call.word("array_of_statuses") == 0
            ? 0
            : call.word("array_of_statuses") + (long) place * Call.STATUS_BYTES;
  }

  private void putEmpty(long address) {
    if (address != 0) {
      call.putStatus(address, Comm.ANY_SOURCE, Comm.ANY_TAG, 0, false);
      call.rank.memory.putNumbers(address + 2 * Integer.BYTES, Integer.BYTES, 0);
    }
  }

  private void retire(int index, long address) {
    Request request = live.get(index).request();
    if (address != 0) {
      Status status = call.rank.services.statusOf(request);
      call.putStatus(address, status.source(), status.tag(), status.bytes(), status.isCancelled());
    }
    if (!(request instanceof PersistentRequest)) {
      call.rank.handles.remove((int) handles[places.getInt(index)]);
      handles[places.getInt(index)] = 0;
    }
  }

  private void completeAll(Predicate<Request[]> completion) {
    boolean over = attempt(completion::test);
    if (call.has("flag")) {
      call.put("flag", over);
    }
    for (int place = 0, index = 0; over && place < handles.length; place++) {
      if (index < places.size() && places.getInt(index) == place) {
        retire(index++, statusAt(place));
      } else {
        putEmpty(statusAt(place));
      }
    }
    if (over) {
      call.put(parameter, handles);
    }
  }

  private int shown(int index) {
    return places.getInt(index) + (call.posted.isFortran() ? 1 : 0);
  }

  private void completeAny(Function<Request[], Integer> completion) {
    int index = attempt(completion);
    call.put("index", index < 0 ? Comm.UNDEFINED : shown(index));
    if (call.has("flag")) {
      call.put("flag", index >= 0 || live.isEmpty());
    }
    if (index >= 0) {
      retire(index, statusAt(0));
      call.put(parameter, handles);
    } else if (live.isEmpty()) {
      putEmpty(statusAt(0));
    }
  }

  private void completeSome(Function<Request[], int[]> completion) {
    int[] indexes = attempt(completion);
    call.put("outcount", live.isEmpty() ? Comm.UNDEFINED : indexes.length);
    call.put("array_of_indices", Arrays.stream(indexes).map(this::shown).toArray());
    for (int i = 0; i < indexes.length; i++) {
      retire(indexes[i], statusAt(i));
    }
    call.put(parameter, handles);
  }

  private void peek() {
    Optional<Status> status =
        live.stream().findFirst().flatMap(pending -> call.rank.services.peek(pending.request()));
    call.put("flag", live.isEmpty() || status.isPresent());
    status.ifPresent(call::putStatus);
    putEmpty(live.isEmpty() ? statusAt(0) : 0);
  }
}
