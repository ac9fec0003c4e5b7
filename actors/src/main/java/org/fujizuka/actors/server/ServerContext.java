package org.fujizuka.actors.server;

import org.fujizuka.protocol.StorageMessage;

/** All that a {@link Server} can see of the machine and do to it. */
public interface ServerContext {
  long address();

  long nowPs();

  /** When each of some like parts of it is free. All launches that use it see the same. */
  long[] queues(String name, int count);

  /** Over the Tofu network, or over InfiniBand to and from a FEFS server. */
  void send(long address, long bytes, StorageMessage message);

  /** Sends itself a message, which comes after now. */
  void remind(long atPs, StorageMessage message);

  void answerRank(int rankIndex, long atPs);

  /** An SIO tells of its SSD's work, which only a recording keeps. */
  void recordSsdTime(long picos);

  /** Its part of the errand is done. */
  void finish();
}
