package org.fujizuka.cluster.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.fujizuka.protocol.run.HostMessage;
import org.fujizuka.runtime.hosts.WorkerLost;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class FrameChannelTest {
  private final List<HostMessage> posted = new ArrayList<>();

  private FrameChannel receiving(int frames, boolean paced) {
    FrameChannel channel = new FrameChannel("self", "other", 1, paced, posted::add);
    for (int number = 0; number < frames; number++) {
      assertThat(channel.onFrame(new HostMessage.Frame("other", 1, number, new byte[1], true)))
          .isEmpty();
    }
    return channel;
  }

  private List<Long> acknowledged() {
    return posted.stream().map(each -> ((HostMessage.Heartbeat) each).taken()).toList();
  }

  @Test
  void betweenWorkersEachHalfWindowIsAcknowledgedAsItArrives() {
    receiving(FrameChannel.IN_FLIGHT, false);
    assertThat(acknowledged())
        .containsExactly(FrameChannel.IN_FLIGHT / 2L, (long) FrameChannel.IN_FLIGHT);
  }

  @Test
  void aPacedChannelAcknowledgesOnlyWhatHasBeenRead() {
    FrameChannel channel = receiving(FrameChannel.IN_FLIGHT, true);
    IntStream.range(1, FrameChannel.IN_FLIGHT / 2).forEach(_ -> channel.take());
    assertThat(acknowledged()).isEmpty();
    channel.take();
    assertThat(acknowledged()).containsExactly(FrameChannel.IN_FLIGHT / 2L);
  }

  @Test
  void aClosedChannelFailsEveryReadAndWriteWithTheReason() {
    FrameChannel channel = receiving(1, true);
    channel.close("other was stopped");
    assertThatThrownBy(channel::take)
        .isInstanceOf(WorkerLost.class)
        .hasMessage("other was stopped");
    assertThatThrownBy(() -> channel.put(new byte[1], true)).isInstanceOf(WorkerLost.class);
    assertThat(posted).isEmpty();
  }
}
