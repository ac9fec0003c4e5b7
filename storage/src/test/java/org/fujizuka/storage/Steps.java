package org.fujizuka.storage;

import org.assertj.core.data.Offset;
import org.fujizuka.config.Machine;
import org.fujizuka.config.storage.StorageCosts;

/** The time in microseconds of each step on a request's way, from the Fugaku preset's constants. */
public final class Steps {
  public static final long KIB = 1 << 10;
  public static final long MIB = 1 << 20;
  public static final StorageCosts COSTS = Machine.standard().storage();

  /** The model rounds each step to a picosecond. */
  public static final Offset<Double> ROUNDING = Offset.offset(0.01);

  private Steps() {}

  public static double micros(double picos) {
    return picos / 1e6;
  }

  /** A core copies between the program and the page cache. */
  public static double pageCopy(long bytes) {
    return micros(bytes * COSTS.client().cachePsPerByte());
  }

  /** A core copies to or from the network. */
  public static double clientCopy(long bytes) {
    return micros(bytes * COSTS.client().psPerByte());
  }

  public static double ssdWrite(long bytes) {
    return micros(COSTS.sio().ssdAccessPs() + bytes * COSTS.sio().ssd().writePsPerByte());
  }

  public static double ssdRead(long bytes) {
    return micros(COSTS.sio().ssdAccessPs() + bytes * COSTS.sio().ssd().readPsPerByte());
  }

  public static double disk(long bytes) {
    return micros(COSTS.fefs().diskAccessPs() + bytes * COSTS.fefs().diskPsPerByte());
  }

  /** From an idle SIO through its GIO onto a disk. */
  public static double toFefs(long bytes) {
    return micros(bytes * COSTS.sio().fefs().writePsPerByte())
        + micros(bytes * COSTS.fefs().cached().gio().writePsPerByte())
        + disk(bytes);
  }

  /** From a disk through a GIO into an idle SIO. */
  public static double fromFefs(long bytes) {
    return disk(bytes)
        + micros(bytes * COSTS.fefs().cached().gio().readPsPerByte())
        + micros(bytes * COSTS.sio().fefs().readPsPerByte());
  }

  /** A lookup in the cached area passes the SIO, the GIO and a metadata server. */
  public static double lookup() {
    return micros((double) COSTS.sio().metadata().lookupPs())
        + micros((double) COSTS.gio().cache().lookupPs())
        + micros((double) COSTS.fefs().metadata().lookupPs());
  }
}
