package org.fujizuka.actors.server;

import org.fujizuka.protocol.disk.Disk;

/** The storage of one launch. */
public interface StorageSystem {
  Server start(ServerContext context);

  Disk disk();

  /** False for an errand. */
  boolean startsRanks();

  /** Whether the server has a part in the errand. */
  boolean hasTransfer(long address);

  /** Whether the server has write-back left from the last launch. */
  boolean resumes(long address);

  long resumePs();

  /** The memory that each node's page cache takes beyond the default. */
  long addedCacheBytes();
}
