package org.fujizuka.bridge.memory;

import java.util.function.LongConsumer;
import org.fujizuka.config.hardware.Processor;
import org.fujizuka.config.units.Picos;

/**
 * Turns the measurements of one process's memory into what it holds of its node, and into the time
 * that the node takes to clear new pages. {@code docs/model/memory.md} has the formula.
 */
public final class MemoryAccount {
  private static final int MEBIBYTE = 1 << 20;

  private final long leastChargedBytes;
  private final double bytesPerSecond;
  private final LongConsumer ledger;
  private final LongConsumer clock;

  private long heldBytes;
  private long declaredBytes;
  private long chargedBytes;
  private long residentPeakBytes;

  /**
   * Starts an empty account.
   *
   * @param ledger receives the bytes that the process holds, at each change
   * @param clock lets the given picoseconds pass on the rank
   */
  public MemoryAccount(Processor processor, LongConsumer ledger, LongConsumer clock) {
    leastChargedBytes = processor.pages().mmapThresholdBytes();
    bytesPerSecond = processor.memoryBytesPerSecond();
    this.ledger = ledger;
    this.clock = clock;
  }

  /**
   * Records a measurement by {@code memory.c}. A large rise takes the time of writing it, since
   * otherwise each rank's peak would be over before the next rank's began.
   *
   * @param packedMib the peak since the last measurement in the high half, and the present size in
   *     the low half, both in MiB
   * @param atAllocation whether the process reports from an allocation. In a mere sample, only the
   *     part of the peak that has gone again takes time.
   */
  public void record(long packedMib, boolean atAllocation) {
    long peakBytes = (packedMib >>> Integer.SIZE) * MEBIBYTE;
    long bytes = Integer.toUnsignedLong((int) packedMib) * MEBIBYTE;
    hold(peakBytes);
    long riseBytes = peakBytes - (atAllocation ? chargedBytes : Math.max(chargedBytes, bytes));
    if (riseBytes >= leastChargedBytes) {
      chargedBytes = peakBytes;
      clock.accept(Picos.ofSeconds(riseBytes / bytesPerSecond));
    }
    chargedBytes = Math.min(chargedBytes, bytes);
    if (bytes != peakBytes) {
      hold(bytes);
    }
  }

  /**
   * Records the host's resident size, for a process with an allocator of its own. Linux's peak
   * never falls, so it counts only when it has risen.
   */
  public void recordResident(long bytes, long peakBytes) {
    long newPeakBytes = peakBytes > residentPeakBytes ? peakBytes : 0;
    residentPeakBytes = Math.max(residentPeakBytes, newPeakBytes);
    hold(Math.ceilDiv(Math.max(newPeakBytes, bytes), MEBIBYTE) * MEBIBYTE);
  }

  /** Sets the amount that the program declares with {@code fujizuka_hold_memory}. */
  public void declare(long bytes) {
    declaredBytes = bytes;
    hold(heldBytes);
  }

  private void hold(long bytes) {
    heldBytes = bytes;
    ledger.accept(bytes + declaredBytes);
  }
}
