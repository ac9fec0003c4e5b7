package org.fujizuka.config.hardware;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.fujizuka.config.Machine;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** RIKEN's figures for a full node are read from charts, to within 3 W. */
class PowerTest {
  private static final Power POWER = Machine.standard().processor().power();

  private static double watts(int megahertz, int ecoState, double flopsPerCycle, int lanes) {
    double flops = 48 * flopsPerCycle * megahertz * 1e6;
    return POWER.joules(new Power.Load(1, 48, flops / lanes, flops, 0), megahertz, ecoState);
  }

  @ParameterizedTest
  @CsvSource({"2000,0,170", "2000,1,169", "2000,2,150", "2200,0,179", "2200,2,159"})
  void aVectorLoopAtAThirdOfThePeakDrawsThePublishedPower(
      int megahertz, int ecoState, double published) {
    assertThat(watts(megahertz, ecoState, 32 / 3.0, 8)).isCloseTo(published, within(3.0));
  }

  @Test
  void aScalarLoopThatFillsThePipesDrawsThePublishedPower() {
    assertThat(watts(2000, 0, 4, 1)).isCloseTo(181, within(3.0));
    assertThat(watts(2200, 2, 2, 1)).isCloseTo(150, within(3.0));
  }

  @Test
  void neitherSettingChangesAnIdleNodeOrItsMemory() {
    // Two nodes for 5 s, and 100 GB at 50 pJ a byte.
    Power.Load load = new Power.Load(10, 0, 0, 0, 100e9);
    assertThat(POWER.joules(load, 2000, 0)).isCloseTo(1170 + 5, within(1e-9));
    assertThat(POWER.joules(load, 2200, 2)).isCloseTo(1170 + 5, within(1e-9));
  }
}
