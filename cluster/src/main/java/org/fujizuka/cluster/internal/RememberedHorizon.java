package org.fujizuka.cluster.internal;

/** A script cannot be wound back, so a launch that starts again gets the answers that it had. */
final class RememberedHorizon implements Horizon {
  private final Horizon script;
  private long openUntilPs = -1;
  private boolean killed;

  RememberedHorizon(Horizon script) {
    this.script = script;
  }

  @Override
  public long reach(long picos) {
    if (picos > openUntilPs && !killed) {
      long answer = script.reach(picos);
      killed = answer < picos;
      openUntilPs = Math.max(openUntilPs, answer);
    }
    return openUntilPs;
  }
}
