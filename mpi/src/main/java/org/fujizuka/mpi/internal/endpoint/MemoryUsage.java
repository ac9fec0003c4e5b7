package org.fujizuka.mpi.internal.endpoint;

import java.util.Locale;
import org.fujizuka.protocol.NodeMessage;
import org.fujizuka.protocol.result.Notice;

/** The memory that a rank holds. Changes are reported to its node once they add up to 1 MiB. */
public final class MemoryUsage {
  public static final long STEP_BYTES = 1 << 20;

  private final Endpoint endpoint;
  private final MemoryPlan plan;
  private int peers;
  private int fastPeers;
  private boolean sentToSelf;
  private long members;
  private int requests;
  private long acpBytes;
  private long libraryBytes;
  private long applicationBytes;
  private long unexpectedBytes;
  private long scratchBytes;
  private long reportedBytes;
  private long peakBytes;

  public MemoryUsage(Endpoint endpoint) {
    this.endpoint = endpoint;
    plan = endpoint.config().tuning().memory();
  }

  public boolean hasRoomForFastPeer() {
    return fastPeers < plan.maxFastPeers();
  }

  public void connected() {
    peers++;
    changed();
  }

  public void turnedFast() {
    fastPeers++;
    changed();
  }

  public void sentToSelf() {
    sentToSelf = true;
    changed();
  }

  public void addUnexpected(long bytes) {
    unexpectedBytes += bytes;
    check();
  }

  /** Counts the members of a new communicator, or with a negative count those of a freed one. */
  public void addMembers(long count) {
    members += count;
    changed();
  }

  public void addRequests(int count) {
    if (plan.formula().requestBytes() > 0) {
      requests += count;
      changed();
    }
  }

  /** Sets what ACP holds, which the node counts with the MPI library. */
  public void setAcp(long bytes) {
    acpBytes = bytes;
    check();
  }

  public void setApplication(long bytes) {
    applicationBytes = bytes;
    report();
  }

  /** Counts a collective's scratch space, or with a negative size releases it. */
  public void addScratch(long bytes) {
    long before = scratchBeyondWorkArea();
    scratchBytes += bytes;
    if (scratchBeyondWorkArea() != before) {
      report();
    }
  }

  /** As in Fujitsu's library, a work area that is too small is not used at all. */
  private long scratchBeyondWorkArea() {
    return scratchBytes > endpoint.config().tuning().workAreaBytes() ? scratchBytes : 0;
  }

  /** The most that the library has held. */
  public long peakBytes() {
    return peakBytes;
  }

  private void changed() {
    libraryBytes =
        plan.bytes(peers, fastPeers, members)
            + (long) requests * plan.formula().requestBytes()
            + (sentToSelf ? plan.formula().selfSendBytes() : 0);
    check();
  }

  private void check() {
    long bytes = libraryBytes + unexpectedBytes;
    peakBytes = Math.max(peakBytes, bytes);
    if (Math.abs(bytes + acpBytes - reportedBytes) >= STEP_BYTES) {
      report();
    }
    if (bytes > plan.limitBytes() && plan.limitBytes() > 0) {
      endpoint.notice(
          Notice.Kind.MEMORY_LIMIT,
          () ->
              String.format(
                  Locale.ROOT,
                  "the MPI library passed its common_tofu_memory_limit of %d MiB, with %.1f MiB"
                      + " that cannot be tuned, %d peers and %d bytes of unexpected messages. Raise"
                      + " the limit, leave the buffers' sizes to the library, or post receives"
                      + " earlier.",
                  plan.limitBytes() >> 20,
                  plan.fixedBytes() / (double) STEP_BYTES,
                  peers,
                  unexpectedBytes));
    }
  }

  private void report() {
    reportedBytes = libraryBytes + acpBytes + unexpectedBytes;
    endpoint.tellNode(
        new NodeMessage.MemoryUse(
            endpoint.index(),
            applicationBytes,
            libraryBytes + acpBytes,
            unexpectedBytes,
            scratchBeyondWorkArea()));
  }
}
