package org.fujizuka.bridge.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.List;
import org.fujizuka.config.Machine;
import org.fujizuka.config.hardware.Processor;
import org.fujizuka.config.units.Picos;
import org.junit.jupiter.api.Test;

class MemoryAccountTest {
  private static final long MIB = 1 << 20;
  private static final Processor NODE = Machine.standard().processor();
  private static final long THRESHOLD_MIB = NODE.pages().mmapThresholdBytes() / MIB;

  private final List<Long> heldBytes = new ArrayList<>();
  private final List<Long> pausesPs = new ArrayList<>();
  private final MemoryAccount account = new MemoryAccount(NODE, heldBytes::add, pausesPs::add);

  @Test
  void aLargeAllocationTakesTheTimeOfWritingItAtTheNodesBandwidth() {
    account.record(packed(954, 954), true);
    assertThat(heldBytes).containsExactly(954 * MIB);
    assertThat(pausesPs).containsExactly(timeToWrite(954));
    assertThat(Picos.toSeconds(timeToWrite(954)))
        .as("the manual's figure")
        .isCloseTo(0.977e-3, within(0.5e-6));
  }

  @Test
  void smallRisesAreChargedTogetherOnceTheyReachTheThreshold() {
    account.record(packed(THRESHOLD_MIB - 1, THRESHOLD_MIB - 1), true);
    assertThat(pausesPs).isEmpty();
    account.record(packed(THRESHOLD_MIB, THRESHOLD_MIB), true);
    assertThat(pausesPs).containsExactly(timeToWrite(THRESHOLD_MIB));
  }

  @Test
  void memoryThatWasFreedIsChargedAgain() {
    account.record(packed(500, 500), true);
    account.record(packed(500, 100), true);
    account.record(packed(400, 400), true);
    assertThat(pausesPs).containsExactly(timeToWrite(500), timeToWrite(400 - 100));
  }

  @Test
  void aSampleHoldsAPeakThatIsOverAndChargesOnlyThePartThatHasGone() {
    account.record(packed(1000, 300), false);
    assertThat(heldBytes).containsExactly(1000 * MIB, 300 * MIB);
    assertThat(pausesPs).containsExactly(timeToWrite(1000 - 300));
  }

  @Test
  void declaredMemoryIsAddedAndEachDeclarationReplacesTheLast() {
    account.declare(5);
    account.record(packed(2, 2), false);
    account.declare(7);
    assertThat(heldBytes).containsExactly(5L, 2 * MIB + 5, 2 * MIB + 7);
  }

  @Test
  void theHostsResidentPeakCountsOnceAndIsRoundedUp() {
    account.recordResident(MIB, 10 * MIB + 1);
    account.recordResident(MIB, 10 * MIB + 1);
    assertThat(heldBytes).containsExactly(11 * MIB, MIB);
  }

  private static long packed(long peakMib, long nowMib) {
    return peakMib << Integer.SIZE | nowMib;
  }

  private static long timeToWrite(long mib) {
    return Picos.ofSeconds(mib * MIB / NODE.memoryBytesPerSecond());
  }
}
