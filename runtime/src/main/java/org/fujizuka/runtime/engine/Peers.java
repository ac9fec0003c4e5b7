package org.fujizuka.runtime.engine;

import org.fujizuka.protocol.run.WindowReport;

/** The other JVMs of a launch. */
@FunctionalInterface
public interface Peers {
  /** Gives them this JVM's reports. Returns the sum of theirs, with their batches for this JVM. */
  WindowReport exchange(WindowReport[] own);
}
