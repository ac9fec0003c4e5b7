package org.fujizuka.protocol.profile;

import java.math.BigInteger;
import org.fujizuka.config.units.Picos;

/** A time over some ranks: its sum, and the slowest of them. A tie goes to the lowest rank. */
public record Spread(BigInteger sumPs, long mostPs, int slowestRank) {
  public static final Spread NONE = of(Integer.MAX_VALUE, 0);

  public static Spread of(int rank, long picos) {
    return new Spread(BigInteger.valueOf(picos), picos, rank);
  }

  public Spread and(Spread other) {
    Spread slower = isSlowerThan(other) ? this : other;
    return new Spread(sumPs.add(other.sumPs), slower.mostPs, slower.slowestRank);
  }

  boolean isSlowerThan(Spread other) {
    return mostPs > other.mostPs || (mostPs == other.mostPs && slowestRank < other.slowestRank);
  }

  public double sumSeconds() {
    return sumPs.doubleValue() / Picos.PER_SECOND;
  }
}
