package org.fujizuka.bridge.memory;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.function.LongUnaryOperator;
import org.fujizuka.bridge.posix.Clock;
import org.fujizuka.bridge.process.Memory;
import org.fujizuka.config.units.Picos;
import org.fujizuka.mpi.internal.RankServices;
import org.fujizuka.protocol.result.Notice;

/** Enters a process's memory in its node's ledger. */
public final class Footprint {
  private static final int MEBIBYTE = 1 << 20;

  private final RankServices services;
  private final Memory memory;
  private final Clock clock;
  private final LongUnaryOperator upcall;

  /** The process's function that adds its memory up, or 0 if it has an allocator of its own. */
  private long scale;

  private long heldBytes;
  private long declaredBytes;
  private long paidBytes;
  private long residentPeakBytes;

  /** {@code upcall} calls a function of the process. */
  public Footprint(RankServices services, Memory memory, Clock clock, LongUnaryOperator upcall) {
    this.services = services;
    this.memory = memory;
    this.clock = clock;
    this.upcall = upcall;
  }

  /** Tells the process how its memory is backed, at {@code settings}. */
  public void start(boolean hasLargePageLibrary, long scale, long settings) {
    Paging paging =
        new Paging(services.processor().pages(), services.environment(), hasLargePageLibrary);
    this.scale = scale;
    memory.putNumbers(settings, Long.BYTES, paging.words());
    if (!paging.listing().isEmpty()) {
      services.print(true, paging.listing().getBytes(UTF_8));
    }
    if (!paging.mistakes().isEmpty()) {
      services.notice(Notice.Kind.PAGING_VARIABLE, String.join(" ", paging.mistakes()));
    }
  }

  /** Asks the process, which rests in a call. */
  public void weigh() {
    if (scale != 0) {
      enter(upcall.applyAsLong(scale), false);
      return;
    }
    Memory.Resident resident = memory.resident();
    long peakBytes = resident.peakBytes() > residentPeakBytes ? resident.peakBytes() : 0;
    residentPeakBytes = Math.max(residentPeakBytes, peakBytes);
    hold(Math.ceilDiv(Math.max(peakBytes, resident.bytes()), MEBIBYTE) * MEBIBYTE);
  }

  /** The process has just allocated or freed much. */
  public void changed(long halves) {
    enter(halves, true);
  }

  public void declare(long bytes) {
    declaredBytes = bytes;
    hold(heldBytes);
  }

  /**
   * Clearing many pages takes at least the time of writing them. Without that time, peaks that the
   * ranks have together would each be over before the next began.
   */
  private void enter(long halves, boolean allocates) {
    long peakBytes = (halves >>> Integer.SIZE) * MEBIBYTE;
    long bytes = Integer.toUnsignedLong((int) halves) * MEBIBYTE;
    hold(peakBytes);
    long owedBytes = peakBytes - (allocates ? paidBytes : Math.max(paidBytes, bytes));
    if (owedBytes >= services.processor().pages().mmapThresholdBytes()) {
      paidBytes = peakBytes;
      clock.pass(Picos.ofSeconds(owedBytes / services.processor().memoryBytesPerSecond()));
    }
    paidBytes = Math.min(paidBytes, bytes);
    if (bytes != peakBytes) {
      hold(bytes);
    }
  }

  private void hold(long bytes) {
    heldBytes = bytes;
    services.holdMemory(bytes + declaredBytes);
  }
}
