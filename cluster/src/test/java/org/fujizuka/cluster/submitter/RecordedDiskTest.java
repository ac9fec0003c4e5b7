package org.fujizuka.cluster.submitter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.fujizuka.protocol.disk.Disk;
import org.fujizuka.protocol.disk.DiskCall;
import org.fujizuka.protocol.disk.DiskRequest;
import org.fujizuka.protocol.disk.DiskResult;
import org.fujizuka.runtime.hosts.HostFailure;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RecordedDiskTest {
  /** Answers each call with the number of results that it has given, counting from 1. */
  private static final class CountingDisk implements Disk {
    int queued;
    int results;

    @Override
    public void queue(DiskRequest request) {
      queued++;
    }

    @Override
    public DiskResult result(int rank, long windowStartPs) {
      return DiskResult.of(++results);
    }

    @Override
    public DiskResult move(int rank, DiskCall block) {
      return DiskResult.of(new byte[] {(byte) ++results});
    }
  }

  private final CountingDisk real = new CountingDisk();
  private final RecordedDisk disk = new RecordedDisk(real);

  @AfterEach
  void close() {
    disk.close();
  }

  private void queue(int rank, String path) {
    disk.queue(new DiskRequest(0, 0, rank, "", DiskCall.onPath(DiskCall.Operation.UNLINK, path)));
  }

  private long call(int rank, String path) {
    queue(rank, path);
    return disk.result(rank, 1).value();
  }

  @Test
  void repeatedCallsGetTheirRanksOldResultsAndOnlyNewOnesTakeEffect() {
    assertThat(List.of(call(0, "a"), call(1, "a"), call(0, "b"))).containsExactly(1L, 2L, 3L);
    disk.rewind();

    assertThat(List.of(call(1, "a"), call(0, "a"), call(0, "b"))).containsExactly(2L, 1L, 3L);
    assertThat(real.queued).isEqualTo(3);
    assertThat(call(1, "c")).isEqualTo(4);
  }

  @Test
  void aCallThatWasQueuedButNotAnsweredIsNotQueuedTwice() {
    queue(0, "a");
    disk.rewind();

    assertThat(call(0, "a")).isEqualTo(1);
    assertThat(real.queued).isEqualTo(1);
  }

  @Test
  void aBlockIsReadAgainAsItWas() {
    DiskCall block = DiskCall.onFile(DiskCall.Operation.READ_BLOCK, 3, 0, 1);
    assertThat(disk.move(0, block).data()).containsExactly(1);
    disk.rewind();

    assertThat(disk.move(0, block).data()).containsExactly(1);
    assertThat(real.results).isEqualTo(1);
  }

  @Test
  void aRankThatNowMakesAnotherCallEndsTheRun() {
    call(5, "a");
    disk.rewind();

    assertThatThrownBy(() -> call(5, "b"))
        .isInstanceOf(HostFailure.class)
        .hasMessageContaining("rank 5 now uses its files in another way");
  }
}
