package org.fujizuka.tools.tune;

import java.util.Locale;
import org.fujizuka.config.units.Figures;
import org.fujizuka.tools.search.Cost;

/** What a job is tuned for. Less is better. */
public enum Goal {
  /** The job's virtual seconds, start-up included. */
  TIME,
  /** Its hours multiplied by the nodes that it is charged for. */
  NODE_HOURS,
  /** The joules of all its nodes. */
  ENERGY;

  /** The word for it after {@code --for}, such as {@code node-hours}. */
  public String word() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  double of(Cost cost) {
    return switch (this) {
      case TIME -> cost.seconds();
      case NODE_HOURS -> cost.nodeHours();
      case ENERGY -> cost.joules();
    };
  }

  String text(double amount) {
    return switch (this) {
      case TIME -> String.format(Locale.ROOT, "%.6f s", amount);
      case NODE_HOURS -> Figures.of(amount) + " node-hours";
      case ENERGY -> Figures.joules(amount);
    };
  }
}
