package org.fujizuka.actors;

/**
 * The layout of an event: four words, and a message beside them.
 *
 * <ol>
 *   <li>the time;
 *   <li>the order among equal times: the sending node, then that node's count of what it has sent;
 *   <li>the target: a node, a launch, a kind, and a slot in the node (an actor, or a port for a
 *       link's timer);
 *   <li>for a hop, the destination's address and a short message's wire time, so that a hop never
 *       reads its message.
 * </ol>
 */
public final class Event {
  static final int WORDS = 4;

  /** To the actor in the slot. */
  static final int DELIVERY = 0;

  /** A short message's head reaches a node on its way to the TNI in the slot. */
  static final int SHORT_HOP = 1;

  /** Likewise for a boundary between trains. */
  static final int BOUNDARY_HOP = 2;

  /** A train may have finished on the link of the port in the slot. */
  static final int LINK_DUE = 3;

  public static final int LAUNCH_BITS = 14;
  private static final int LAUNCH_SHIFT = Integer.SIZE - LAUNCH_BITS;

  private Event() {}

  static long order(int node, long count) {
    return (long) node << 40 | count;
  }

  static long target(int node, int kind, int slot) {
    return (long) node << 32 | (long) kind << 16 | slot;
  }

  static int node(long target) {
    return (int) (target >>> 32);
  }

  static int kind(long target) {
    return (int) target >>> 16 & 3;
  }

  static long ofLaunch(long target, int launch) {
    return target | (long) launch << LAUNCH_SHIFT;
  }

  static int launch(long target) {
    return (int) target >>> LAUNCH_SHIFT;
  }

  static int slot(long target) {
    return (int) target & 0xffff;
  }

  static long route(int toAddress, long wirePs) {
    return (long) toAddress << 32 | wirePs;
  }

  static int toAddress(long route) {
    return (int) (route >>> 32);
  }

  static long wirePs(long route) {
    return route & 0xffff_ffffL;
  }
}
