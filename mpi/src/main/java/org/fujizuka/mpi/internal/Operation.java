package org.fujizuka.mpi.internal;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.Request;
import org.fujizuka.mpi.Status;
import org.fujizuka.protocol.Stuck;
import org.jspecify.annotations.Nullable;

/** One send or receive, from its start to its status. */
final class Operation extends MatchQueue.Entry<Operation> implements Request, Status {
  final MpiProcess process;
  final Buffer buffer;

  /** What it lacks, or null once it has finished. */
  Stuck.@Nullable Need need = Stuck.Need.MESSAGE;

  /** Whether the rank is blocked on it. */
  boolean awaited;

  /** Whether a wait or a test has told the program that it finished. */
  boolean reported;

  private int source;
  private int messageTag;
  private long messageBytes;

  Operation(MpiProcess process, Buffer buffer, int peer, int tag) {
    super(peer, tag);
    this.process = process;
    this.buffer = buffer;
  }

  void describe(int fromRank, int withTag, long bytes) {
    source = fromRank;
    messageTag = withTag;
    messageBytes = bytes;
  }

  boolean isDone() {
    return need == null;
  }

  void finish() {
    need = null;
    if (awaited) {
      awaited = false;
      process.awaitedFinished();
    }
  }

  byte @Nullable [] read() {
    MemorySegment memory = buffer.memory();
    return memory == null ? null : memory.toArray(ValueLayout.JAVA_BYTE);
  }

  void write(byte @Nullable [] data) {
    MemorySegment memory = buffer.memory();
    if (data != null && memory != null && data.length <= buffer.bytes()) {
      MemorySegment.copy(data, 0, memory, ValueLayout.JAVA_BYTE, 0, data.length);
    }
  }

  /** Hands the finished operation to the program. */
  Status report(String call) {
    reported = true;
    if (messageBytes > buffer.bytes()) {
      throw new MpiException(
          call
              + ": the message of "
              + messageBytes
              + " bytes from rank "
              + source
              + " does not fit the buffer of "
              + buffer.bytes()
              + " bytes (MPI_ERR_TRUNCATE). Receive into a larger buffer");
    }
    return this;
  }

  @Override
  public Status await() {
    process.await("MPI_Wait", this);
    return this;
  }

  @Override
  public boolean test() {
    return process.test(this);
  }

  @Override
  public int source() {
    return source;
  }

  @Override
  public int tag() {
    return messageTag;
  }

  @Override
  public long bytes() {
    return messageBytes;
  }

  @Override
  public String toString() {
    return "source " + source + ", tag " + messageTag + ", " + messageBytes + " bytes";
  }
}
