package org.fujizuka.jobs.allocation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.fujizuka.jobs.Submissions.submit;
import static org.fujizuka.jobs.Submissions.warnings;

import java.util.Arrays;
import java.util.OptionalLong;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.input.Findings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AllocationTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2x3x2:torus                        | 12:2x3x2            | 12:2x3x2
          3x1x1:torus                        | 3:3x1x1             | 12:2x3x2
          3x1x1:strict:torus                 | 3:3x1x1:strict      | 24:4x3x2:strict
          1x1:mesh                           | 1:1x1:mesh          | 3:1x3x1:mesh
          1x2:mesh                           | 2:1x2:mesh          | 3:3x1x1:mesh
          2x1:mesh                           | 2:2x1:mesh          | 3:1x3x1:mesh
          3x1x1:torus:strict                 | 3:3x1x1:strict      | 24:4x3x2:strict
          32                                 | 32:noncont          | 32:noncont
          4x4                                | 16:4x4:noncont      | 16:4x4:noncont
          1:torus                            | 1                   | 1
          1x1:torus                          | 1:1x1               | 12:2x3x2
          1x1x1:torus                        | 1:1x1x1             | 12:2x3x2
          2:torus                            | 2                   | 12:2x3x2
          32:torus                           | 32                  | 36:6x3x2
          256:torus                          | 256                 | 264:22x3x4
          5x1x2:mesh                         | 10:5x1x2:mesh       | 10:5x1x2:mesh
          4x3x4:strict-io                    | 48:4x3x4:strict-io  | 48:4x3x4:strict-io
          48x69x48,rscgrp=large              | 158976:48x69x48     | 158976:48x69x48
          10x9x10:strict,rscgrp=large        | 900:10x9x10:strict  | 1440:10x9x16:strict
          1000,rscgrp=large                  | 1000                | 1008:14x9x8
          2x3x2:torus:io-exclusive,rscgrp=p1 | 12:2x3x2:io-exclusive | 48:2x3x8:io-exclusive
          """)
  void aRequestGetsItsNodes(String node, String require, String alloc) {
    Allocation allocation = submit("-L node=" + node).allocation();

    assertThat(allocation.require()).isEqualTo(require);
    assertThat(allocation.alloc()).isEqualTo(alloc);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          node=2x3x2:strict:mesh          | [ERR.] PJM 0002 pjsub Invalid combination: 'strict' and 'mesh'.
          node=2x3x2:noncont:strict       | [ERR.] PJM 0002 pjsub Invalid combination: 'strict' and 'noncont'.
          node=385                        | PJM 0057 pjsub node=385 is greater than the upper limit (384). Use -L rscgrp=large.
          node=384,rscgrp=large           | PJM 0054 pjsub node=384 is less than the lower limit (385).
          node=400:mesh,rscgrp=large      | PJM 0059
          node=12:torus:io-exclusive      | PJM 0059
          node=4x6:torus:strict           | needs a shape of 3 dimensions
          node=0                          | PJM 0054
          node=2x2x2x2                    | PJM 0004
          node=${NODES}                   | is a template
          node=12:ring                    | PJM 0004
          node=65536x65536x65536x         | PJM 0004
          node=4294967296x4294967296      | PJM 0057
          node=53x53x53,rscgrp=large      | cannot be folded
          elapse=73:00:00                 | PJM 0057
          elapse=soon                     | PJM 0004
          freq=2100                       | Choose one of [2200, 2000]
          eco_state=3                     | PJM 0004
          """)
  void aBadRequestIsRefused(String resources, String message) {
    assertThatThrownBy(() -> submit("-L " + resources))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining(message);
  }

  @Test
  void requestsOfUnknownFateRunWithAWarning() {
    assertThat(warnings("-L node=4x6x16:strict"))
        .singleElement()
        .asString()
        .contains("taken as a torus");
    assertThat(warnings("-L rscgrp=large,node=2x2x256:strict"))
        .singleElement()
        .asString()
        .contains("refolded");
    assertThat(warnings("-L rscgrp=ppu2023,elapse=165:00:00"))
        .singleElement()
        .asString()
        .contains("ppu2023 are unknown");
  }

  @Test
  void aSeedScattersANoncontJobAlongX() {
    Allocation one = scattered(1);

    assertThat(one.nodes())
        .doesNotHaveDuplicates()
        .hasSize(32)
        .isEqualTo(scattered(1).nodes())
        .isNotEqualTo(scattered(2).nodes());
    assertThat(
            Arrays.stream(one.nodes())
                .map(node -> one.block().coordinate(node, 0))
                .distinct()
                .count())
        .isGreaterThanOrEqualTo(8);
  }

  private static Allocation scattered(long seed) {
    return submit("-L node=32", new Findings(), OptionalLong.of(seed)).allocation();
  }
}
