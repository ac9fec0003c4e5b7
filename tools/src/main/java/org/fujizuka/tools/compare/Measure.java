package org.fujizuka.tools.compare;

import java.util.Locale;

/** What variants are ranked by. Less is better. Later releases may add measures. */
public enum Measure {
  /** The job's virtual seconds, start-up included. */
  TIME,
  /** Its hours multiplied by the nodes that it is charged for, idle ones included. */
  NODE_HOURS,
  /** The most bytes that it held on any one node. */
  MEMORY,
  /** The joules of all its nodes, idle ones included. */
  ENERGY;

  /** The word for it after {@code --by}, such as {@code node-hours}. */
  public String word() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  double of(RunSummary run) {
    return switch (this) {
      case TIME -> run.seconds();
      case NODE_HOURS -> run.seconds() * run.chargedNodes() / 3600;
      case MEMORY -> (double) run.peakBytes();
      case ENERGY -> run.joules();
    };
  }
}
