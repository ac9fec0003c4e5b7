package org.fujizuka.actors;

import it.unimi.dsi.fastutil.longs.Long2ObjectArrayMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import java.util.Arrays;
import org.fujizuka.config.Gates;

/** A node's barrier gates. A network takes one input gate and its relay gates, all on one TNI. */
final class GatePool {
  private record Taken(int tni, int relays) {}

  private final int[] freeInputs;
  private final int[] freeRelays;
  private final Long2ObjectMap<Taken> networks = new Long2ObjectArrayMap<>(1);

  GatePool(Gates gates, int tnis) {
    freeInputs = new int[tnis];
    freeRelays = new int[tnis];
    Arrays.fill(freeInputs, gates.inputGates());
    Arrays.fill(freeRelays, gates.relayGates());
  }

  boolean reserve(long network, int relays) {
    for (int tni = 0; tni < freeInputs.length; tni++) {
      if (freeInputs[tni] > 0 && freeRelays[tni] >= relays) {
        freeInputs[tni]--;
        freeRelays[tni] -= relays;
        networks.put(network, new Taken(tni, relays));
        return true;
      }
    }
    return false;
  }

  void release(long network) {
    Taken taken = networks.remove(network);
    if (taken != null) {
      freeInputs[taken.tni()]++;
      freeRelays[taken.tni()] += taken.relays();
    }
  }
}
