package org.fujizuka.protocol.recording;

import java.util.Locale;

/** Why a rank waits in MPI. */
public enum WaitCause {
  /** The sender of its message, or a rank that that one waits for, is still at its own work. */
  LATE_SENDER,
  /** The same in a collective. */
  IMBALANCE,
  /** Connections and handshakes, a late receiver, and a rendezvous that a computation stalls. */
  PROTOCOL,
  /** Other traffic on the links and TNIs. */
  CONTENTION,
  /** What the messages need anyway, on idle links and in the library. */
  TRANSFER;

  public String words() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
