package org.fujizuka.protocol;

import java.util.Locale;

/** The kinds of actor that a result counts. SIOs and GIOs have no model, so none starts. */
public enum ActorKind {
  NODE,
  TNI,
  GATE,
  RANK,
  SIO,
  GIO;

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
