package org.fujizuka.protocol.profile;

import java.math.BigInteger;
import org.fujizuka.config.units.Picos;

/**
 * Work, summed over threads and ranks.
 *
 * @param corePs the time for which cores were busy with it
 */
public record WorkDone(BigInteger corePs, BigInteger flops, BigInteger memoryBytes) {
  public static final WorkDone NONE = of(0, 0, 0);

  public static WorkDone of(long corePs, long flops, long memoryBytes) {
    return new WorkDone(
        BigInteger.valueOf(corePs), BigInteger.valueOf(flops), BigInteger.valueOf(memoryBytes));
  }

  public WorkDone and(WorkDone other) {
    return new WorkDone(
        corePs.add(other.corePs), flops.add(other.flops), memoryBytes.add(other.memoryBytes));
  }

  public double coreSeconds() {
    return corePs.doubleValue() / Picos.PER_SECOND;
  }
}
