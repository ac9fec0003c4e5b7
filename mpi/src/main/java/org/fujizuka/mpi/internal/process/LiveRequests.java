package org.fujizuka.mpi.internal.process;

import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fujizuka.mpi.internal.endpoint.Endpoint;
import org.fujizuka.protocol.result.Notice;

/** Counts the requests that the program has neither seen finish nor freed. */
public final class LiveRequests {
  /** What a request does. */
  public enum Kind {
    SEND,
    RECEIVE,
    COLLECTIVE
  }

  private int sends;
  private int receives;
  private int collectives;

  public void add(Kind kind, int change) {
    if (kind == Kind.SEND) {
      sends += change;
    } else if (kind == Kind.RECEIVE) {
      receives += change;
    } else {
      collectives += change;
    }
  }

  void reportLeaks(Endpoint endpoint) {
    if (sends + receives + collectives > 0) {
      endpoint.notice(
          Notice.Kind.LEAKED_REQUESTS,
          () ->
              "it leaked requests, which were still live at MPI_Finalize: "
                  + Stream.of(
                          sends + " sends (MPI_Isend or MPI_Start)",
                          receives + " receives (MPI_Irecv or MPI_Start)",
                          collectives + " non-blocking collectives")
                      .filter(part -> !part.startsWith("0"))
                      .collect(Collectors.joining(", "))
                  + ". Each holds memory until it is waited for. Wait for them; a send may also be"
                  + " given to MPI_Request_free.");
    }
  }
}
