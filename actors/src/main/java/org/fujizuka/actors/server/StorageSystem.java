package org.fujizuka.actors.server;

import org.fujizuka.protocol.disk.Disk;

/** The storage of one launch. */
public interface StorageSystem {
  Server start(ServerContext context);

  Disk disk();

  /** False for a transfer launch. */
  boolean startsRanks();

  /** Whether the server has a part in a transfer launch. */
  boolean hasTransfer(long address);

  /** Whether the server has write-back left from the last launch. */
  boolean resumes(long address);

  /** When that write-back goes on. */
  long resumePs();

  /** The memory that each node's page cache takes beyond the default. */
  long addedCacheBytes();
}
