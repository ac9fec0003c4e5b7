package org.fujizuka.protocol.disk;

/**
 * The submitter's disk, as the ranks of one launch reach it from any thread or host. A call is
 * queued in one window and its result is taken in the next. By then all calls of that window are
 * known, so they take effect in the order of virtual time, whatever the partitioning.
 */
public interface Disk {
  /** Queues a call. A rank has at most one queued at a time. */
  void queue(DiskRequest request);

  /** Carries out all calls from before the present window's start, and gives the rank's result. */
  DiskResult result(int rank, long windowStartPs);

  /** Moves a block of the long read or write whose result the rank has just taken. */
  DiskResult move(int rank, DiskCall block);
}
