package org.fujizuka.actors.server;

import java.util.function.Consumer;
import org.fujizuka.actors.launch.ActorSlots;
import org.fujizuka.protocol.StorageMessage;
import org.fujizuka.protocol.result.ActorKind;
import org.fujizuka.protocol.storage.CacheState;

/** What runs inside an SIO's, a GIO's or a FEFS server's actor, or as a node's LLIO client. */
public interface Server {
  /**
   * The first of the numbers of a node's servers. Those from {@link #FEFS} on are outside the Tofu
   * network.
   */
  int CLIENT = ActorSlots.LLIO_CLIENT;

  int SIO = 1;
  int GIO = 2;
  int FEFS = 3;

  static ActorKind kind(int number) {
    return switch (number) {
      case CLIENT -> ActorKind.NODE;
      case SIO -> ActorKind.SIO;
      case GIO -> ActorKind.GIO;
      default -> ActorKind.FEFS;
    };
  }

  static long address(int node, int number) {
    return (long) node << Integer.SIZE | number;
  }

  static int node(long address) {
    return (int) (address >>> Integer.SIZE);
  }

  static int number(long address) {
    return (int) address;
  }

  void receive(StorageMessage message);

  /** Reports what the server holds when the launch has ended. */
  void report(Consumer<CacheState> out);
}
