package org.fujizuka.mpi.internal;

import it.unimi.dsi.fastutil.objects.Object2IntArrayMap;
import it.unimi.dsi.fastutil.objects.Object2IntMap;
import java.util.stream.Collectors;
import org.fujizuka.mpi.internal.transport.Endpoint;
import org.fujizuka.protocol.Notice;

/** Counts the requests that the program has neither seen finish nor freed. */
final class LiveRequests {
  private final Object2IntMap<String> byCall = new Object2IntArrayMap<>(2);

  void add(String call, int change) {
    byCall.put(call, byCall.getInt(call) + change);
  }

  void reportLeaks(Endpoint endpoint) {
    if (byCall.values().intStream().sum() > 0) {
      endpoint.notice(
          Notice.Kind.LEAKED_REQUESTS,
          () ->
              "requests were still live at MPI_Finalize: "
                  + byCall.object2IntEntrySet().stream()
                      .filter(entry -> entry.getIntValue() > 0)
                      .map(entry -> entry.getIntValue() + " of " + entry.getKey())
                      .collect(Collectors.joining(", "))
                  + ". Each holds memory until it is waited for. Wait for them, or call"
                  + " MPI_Request_free.");
    }
  }
}
