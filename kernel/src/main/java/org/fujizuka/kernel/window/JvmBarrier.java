package org.fujizuka.kernel.window;

import org.fujizuka.kernel.WindowReport;

/** The barrier between this JVM and the others of a simulation. */
@FunctionalInterface
public interface JvmBarrier {
  /** Sends this JVM's reports. Returns the sum of the others', with their batches for this JVM. */
  WindowReport exchange(WindowReport[] own);
}
