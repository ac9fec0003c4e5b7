package org.fujizuka.actors.gate;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.fujizuka.config.mpi.Gates;

/**
 * A node's barrier gates. A communicator's barrier network takes one input gate and its relay
 * gates, all on one TNI.
 */
public final class GatePool {
  private record Taken(int launch, long network, int tni, int relays) {}

  private final int[] freeInputs;
  private final int[] freeRelays;
  private final List<Taken> networks = new ArrayList<>(1);

  public GatePool(Gates gates, int tnis) {
    freeInputs = new int[tnis];
    freeRelays = new int[tnis];
    Arrays.fill(freeInputs, gates.inputGates());
    Arrays.fill(freeRelays, gates.relayGates());
  }

  /** Takes the gates from the first TNI that has enough. Returns false if none has. */
  public boolean reserve(int launch, long network, int relays) {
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

  public void release(int launch, long network) {
    release(taken -> taken.launch() == launch && taken.network() == network);
  }

  public void releaseLaunches(IntPredicate launches) {
    release(taken -> launches.test(taken.launch()));
  }

  private void release(Predicate<Taken> which) {
    for (Taken taken : networks.stream().filter(which).toList()) {
      freeInputs[taken.tni()]++;
      freeRelays[taken.tni()] += taken.relays();
      networks.remove(taken);
    }
  }
}
