package org.fujizuka.kernel;

import it.unimi.dsi.fastutil.HashCommon;

/**
 * The layout of an event, which is four words and a message. It is never an object.
 *
 * <ol>
 *   <li>The time.
 *   <li>The order among equal times: the sending node, then that node's count of what it has sent.
 *   <li>The target: a node, a launch, a kind, and a slot, which numbers the things in a node.
 *   <li>A word of data for the model, which can save it from reading the message.
 * </ol>
 */
public final class Event {
  /** The kind of an event for the actor in its slot. The model defines the kinds from 1 to 3. */
  public static final int DELIVERY = 0;

  static final int WORDS = 4;

  private static final int LAUNCH_BITS = 14;
  private static final int LAUNCH_SHIFT = Integer.SIZE - LAUNCH_BITS;

  /** How many launches an event can tell apart. */
  public static final int MOST_LAUNCHES = 1 << LAUNCH_BITS;

  private Event() {}

  static long order(int node, long count) {
    return (long) node << 40 | count;
  }

  /** The {@link Timeline} adds the launch. A slot has 16 bits. */
  public static long target(int node, int kind, int slot) {
    return (long) node << 32 | (long) kind << 16 | slot;
  }

  public static long ofLaunch(long target, int launch) {
    return target | (long) launch << LAUNCH_SHIFT;
  }

  /** A target with the same launch and slot. */
  public static long movedTo(long target, int node, int kind) {
    return ofLaunch(target(node, kind, slot(target)), launch(target));
  }

  public static int node(long target) {
    return (int) (target >>> 32);
  }

  public static int launch(long target) {
    return (int) target >>> LAUNCH_SHIFT;
  }

  public static int kind(long target) {
    return (int) target >>> 16 & 3;
  }

  public static int slot(long target) {
    return (int) target & 0xffff;
  }

  /**
   * An event's term of a run's digest. That is a sum, so the order of the terms does not matter.
   */
  public static long hash(long timePs, long order, long target) {
    return HashCommon.murmurHash3(HashCommon.mix(HashCommon.mix(timePs) + order) + target);
  }
}
