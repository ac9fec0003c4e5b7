package org.fujizuka.mpi.internal.acp;

import java.util.Optional;
import java.util.function.Supplier;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.acp.Acp;

/** The calls of {@link Acp} that register memory, and that make and check global addresses. */
public abstract class GlobalMemory implements Acp {
  /**
   * Whether the last call has thrown. {@code close} then does not wait, since a hang would hide the
   * error.
   */
  boolean lastCallFailed;

  abstract void enter(String call, boolean issues);

  abstract Regions regions();

  abstract int process();

  abstract int processOf(int rank);

  MpiException error(String message) {
    lastCallFailed = true;
    return new MpiException(message);
  }

  <T> T checked(Supplier<T> step) {
    try {
      return step.get();
    } catch (MpiException thrown) {
      lastCallFailed = true;
      throw thrown;
    }
  }

  void requireRank(String call, int given) {
    if (given < 0 || given >= procs()) {
      throw error(call + ": there is no rank " + given + ". The ranks are 0 to " + (procs() - 1));
    }
  }

  @Override
  public long starterGa(int owner) {
    requireRank("acp_query_starter_ga", owner);
    return regions().base(Regions.STARTER, owner, 0);
  }

  @Override
  public long register(Buffer memory, int colour) {
    enter("acp_register_memory", true);
    if (colour < 0 || colour >= colours()) {
      throw error(
          "acp_register_memory: there is no colour "
              + colour
              + ". The colours are 0 to "
              + (colours() - 1));
    }
    return checked(() -> regions().register(memory, rank(), colour));
  }

  @Override
  public void unregister(long key) {
    enter("acp_unregister_memory", true);
    requireOwn("acp_unregister_memory", key, 0);
    checked(
        () -> {
          regions().unregister(key);
          return key;
        });
  }

  @Override
  public long ga(long key, long offset) {
    if (Regions.offset(offset) != offset) {
      throw error(
          "acp_query_ga: the offset "
              + offset
              + " is outside the region. Count bytes from its start");
    }
    requireOwn("acp_query_ga", key + offset, 0);
    return key + offset;
  }

  @Override
  public Optional<Buffer> address(long ga) {
    return rankOf(ga) == rank() ? regions().rest(ga) : Optional.empty();
  }

  @Override
  public int rankOf(long ga) {
    return ga == NULL ? -1 : regions().rank(ga);
  }

  @Override
  public int colourOf(long ga) {
    return ga == NULL ? -1 : Regions.colour(ga);
  }

  void requireOwn(String call, long ga, long bytes) {
    if (ownerOf(call, ga, bytes) != process()) {
      throw error(
          call
              + ": "
              + Regions.name(ga)
              + " is on rank "
              + rankOf(ga)
              + ". Give one of the caller's own");
    }
  }

  /** Another rank's region is checked when the operation reaches it. */
  int ownerOf(String call, long ga, long bytes) {
    if (!regions().hasRegion(ga)
        || rankOf(ga) >= procs()
        || colourOf(ga) >= colours()
        || bytes < 0) {
      throw error(
          call
              + ": "
              + bytes
              + " bytes at "
              + Regions.name(ga)
              + " are no global memory. Get a GA from starterGa or ga");
    } else if (rankOf(ga) == rank()) {
      checked(() -> regions().at(ga, bytes));
    }
    return processOf(rankOf(ga));
  }
}
