package org.fujizuka.protocol.result;

import java.util.Locale;

/** The kinds of actor that a result counts. */
public enum ActorKind {
  NODE,
  TNI,
  GATE,
  RANK,
  SIO,
  GIO,
  /** A metadata or an object server. */
  FEFS;

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
