package org.fujizuka.cluster.remote;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.fujizuka.mpi.internal.RankOutput;
import org.fujizuka.protocol.RunMessage;

/** Sends ranks' output to the submitter. A rank that prints faster than it is written waits. */
final class SentOutput implements RankOutput {
  private static final int OVERHEAD_BYTES = 32;

  private final Line submitter;
  private final List<RunMessage.Printed> pieces = new ArrayList<>();
  private long bytesHeld;

  SentOutput(Line submitter) {
    this.submitter = submitter;
  }

  @Override
  public synchronized void write(int rank, boolean error, byte[] bytes, int offset, int length) {
    pieces.add(
        new RunMessage.Printed(rank, error, Arrays.copyOfRange(bytes, offset, offset + length)));
    bytesHeld += OVERHEAD_BYTES + length;
    if (bytesHeld >= Frames.BYTES) {
      flush();
    }
  }

  synchronized void flush() {
    List<RunMessage.Printed> held = List.copyOf(pieces);
    discard();
    if (!held.isEmpty()) {
      submitter.send(new RunMessage.Output(held));
    }
  }

  @Override
  public synchronized void discard() {
    pieces.clear();
    bytesHeld = 0;
  }
}
