package org.fujizuka.actors;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.fujizuka.config.mpi.Gates;

/** A node's barrier gates. A network takes one input gate and its relay gates, all on one TNI. */
final class GatePool {
  private record Taken(int launch, long network, int tni, int relays) {}

  private final int[] freeInputs;
  private final int[] freeRelays;
  private final List<Taken> networks = new ArrayList<>(1);

  GatePool(Gates gates, int tnis) {
    freeInputs = new int[tnis];
    freeRelays = new int[tnis];
    Arrays.fill(freeInputs, gates.inputGates());
    Arrays.fill(freeRelays, gates.relayGates());
  }

  boolean reserve(int launch, long network, int relays) {
    for (int tni = 0; tni < freeInputs.length; tni++) {
      if (freeInputs[tni] > 0 && freeRelays[tni] >= relays) {
        freeInputs[tni]--;
        freeRelays[tni] -= relays;
        networks.add(new Taken(launch, network, tni, relays));
        return true;
      }
    }
    return false;
  }

  void release(int launch, long network) {
    release(taken -> taken.launch() == launch && taken.network() == network);
  }

  void keepOnly(IntPredicate launches) {
    release(taken -> !launches.test(taken.launch()));
  }

  private void release(Predicate<Taken> which) {
    for (Taken taken : networks.stream().filter(which).toList()) {
      freeInputs[taken.tni()]++;
      freeRelays[taken.tni()] += taken.relays();
      networks.remove(taken);
    }
  }
}
