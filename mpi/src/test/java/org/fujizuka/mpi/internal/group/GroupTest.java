package org.fujizuka.mpi.internal.group;

import static org.assertj.core.api.Assertions.assertThat;

import org.fujizuka.config.Machine;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Group;
import org.fujizuka.mpi.internal.endpoint.TransportConfig;
import org.fujizuka.mpi.internal.library.TestLaunch;
import org.junit.jupiter.api.Test;

class GroupTest {
  private final TransportConfig launch = new TestLaunch(Machine.standard(), "4", 8).config();
  private final MembersTable table =
      new MembersTable(new Geometry(launch.resources(), launch.placement()));

  /** As rank 5 sees it. */
  private final Group world = new GroupView(table.strided(0, 1, 8), table, 5);

  private static int[] ranks(Group group) {
    return GroupView.membersOf(group).stream().toArray();
  }

  @Test
  void setOperationsKeepTheOrderOfTheFirstGroup() {
    Group first = world.include(6, 2, 5);
    Group second = world.include(5, 0, 6);

    assertThat(ranks(first.union(second))).containsExactly(6, 2, 5, 0);
    assertThat(ranks(first.intersection(second))).containsExactly(6, 5);
    assertThat(ranks(first.difference(second))).containsExactly(2);
  }

  @Test
  void aRangeOfARangeMultipliesTheStrides() {
    assertThat(ranks(world.range(7, 0, -2).range(0, 3, 2))).containsExactly(7, 3);
  }

  @Test
  void aRankIsTranslatedByItsProcess() {
    Group odd = world.range(1, 7, 2);

    assertThat(odd.rank()).isEqualTo(2);
    assertThat(odd.translate(3, world)).isEqualTo(7);
    assertThat(world.translate(4, odd)).isEqualTo(Comm.UNDEFINED);
  }

  @Test
  void theSameRanksAreOneObjectHoweverTheyWereChosen() {
    assertThat(GroupView.membersOf(world.exclude(0, 2, 4, 6)))
        .isSameAs(GroupView.membersOf(world.range(1, 7, 2)));
    assertThat(world.include(1, 2).compare(world.include(2, 1))).isEqualTo(Comm.Likeness.SIMILAR);
    assertThat(world.include(1, 2).compare(world.include(1, 3))).isEqualTo(Comm.Likeness.UNEQUAL);
  }

  @Test
  void aSetIsDividedByItsNodes() {
    // Ranks 2n and 2n + 1 share a node.
    Members some = GroupView.membersOf(world.include(1, 3, 2, 6));

    assertThat(table.onNodeOf(some, 1).stream()).containsExactly(3, 2);
    assertThat(table.nodeLeaders(some).stream()).containsExactlyInAnyOrder(1, 3, 6);
  }

  @Test
  void aSplitOrdersEachColourByKeyAndThenByRank() {
    long[] ranks =
        new TestLaunch(6)
            .run(
                mpi -> {
                  int rank = mpi.world().rank();
                  return mpi.world().split(rank % 2, rank < 4 ? 1 : 0).rank();
                });
    assertThat(ranks).containsExactly(1, 1, 2, 2, 0, 0);
  }
}
