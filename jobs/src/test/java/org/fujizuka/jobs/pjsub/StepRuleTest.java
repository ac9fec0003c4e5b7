package org.fujizuka.jobs.pjsub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fujizuka.jobs.Submissions.submit;

import java.util.List;
import java.util.Optional;
import org.fujizuka.jobs.pjsub.StepRule.Earlier;
import org.fujizuka.jobs.pjsub.StepRule.Scope;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StepRuleTest {
  private static final List<Earlier> EARLIER =
      List.of(
          new Earlier(0, 0, 11, Optional.empty()),
          new Earlier(1, 3, 0, Optional.empty()),
          new Earlier(2, 0, StepRule.PJM_CODE, Optional.of(Scope.ONE)),
          new Earlier(3, 0, StepRule.PJM_CODE, Optional.of(Scope.AFTER)));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sd=ec==1,3                           | ONE
          sd=ec!=1,3                           |
          sd=ec!=1,2:all                       | ALL
          sd=ec>0::0                           |
          sd=pc>=11::0:1                       | ONE
          sd=ec==0:all:2                       |
          sd=ec==9:one:3                       | AFTER
          sd=ec==3:after,sd=ec==9              | AFTER
          sd=ec==9,sd=pc==11:one:0             | ONE
          sd=ec==3 --sparam sd=ec==9           | ONE
          sd=ec==3,sd=ec==3:all                | ALL
          sd=NONE:all:1                        |
          """)
  void aStepIsDeletedIfAnyRuleHolds(String parameters, Scope expected) {
    SubJobs step = SubJobs.of(submit("--step --sparam " + parameters).options());

    assertThat(StepRule.deletes(step.rules(), EARLIER)).isEqualTo(Optional.ofNullable(expected));
  }
}
