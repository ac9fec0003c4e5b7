package org.fujizuka.cluster.connection;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import org.fujizuka.protocol.run.HostMessage;
import org.fujizuka.protocol.run.RunMessage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two ends of a connection, joined by a queue that can lose what Pekko would. */
@Timeout(30)
class ConnectionTest {
  private final BlockingQueue<HostMessage> toReader = new LinkedBlockingQueue<>();
  private final BlockingQueue<HostMessage> toWriter = new LinkedBlockingQueue<>();
  private final Connection writer =
      new Connection(new FrameChannel("w", "r", 1, true, toReader::add));
  private final Connection reader =
      new Connection(new FrameChannel("r", "w", 1, true, toWriter::add));

  private static List<String> deliver(BlockingQueue<HostMessage> queue, Connection connection) {
    List<String> faults = new ArrayList<>();
    for (HostMessage message = queue.poll(); message != null; message = queue.poll()) {
      (message instanceof HostMessage.Frame frame
              ? connection.frames().onFrame(frame)
              : connection.frames().onHeartbeat((HostMessage.Heartbeat) message))
          .ifPresent(faults::add);
    }
    return faults;
  }

  @Test
  void aLargeMessageWaitsForItsReaderAndArrivesWhole() throws Exception {
    byte[] bytes = new byte[200 * FrameChannel.BYTES];
    new Random(1).nextBytes(bytes);
    Thread sending = Thread.ofPlatform().start(() -> writer.send(new RunMessage.Resource(bytes)));
    while (sending.getState() != Thread.State.WAITING) {
      Thread.sleep(1);
    }
    assertThat(toReader)
        .hasSize(FrameChannel.IN_FLIGHT)
        .allMatch(frame -> ((HostMessage.Frame) frame).bytes().length <= FrameChannel.BYTES);
    assertThat(deliver(toReader, reader)).isEmpty();
    assertThat(toWriter).as("nothing is acknowledged before it is read").isEmpty();

    CompletableFuture<RunMessage> received = CompletableFuture.supplyAsync(reader::receive);
    while (!received.isDone()) {
      assertThat(deliver(toReader, reader)).isEmpty();
      assertThat(deliver(toWriter, writer)).isEmpty();
    }
    assertThat(((RunMessage.Resource) received.get()).bytes()).isEqualTo(bytes);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void theLossOfAnyFrameShowsByTheNextHeartbeat(int lost) {
    IntStream.range(0, 3).forEach(i -> writer.send(new RunMessage.Reached(i, i)));
    toReader.removeIf(frame -> ((HostMessage.Frame) frame).number() == lost);
    writer.frames().tick();
    assertThat(deliver(toReader, reader)).contains("a message from w to r was lost");
  }

  @Test
  void onlyAnUnbrokenSilenceIsAFault() {
    for (int round = 0; round < 2; round++) {
      writer.frames().tick();
      assertThat(deliver(toReader, reader)).isEmpty();
      IntStream.range(0, FrameChannel.MAX_SILENT_TICKS)
          .forEach(_ -> assertThat(reader.frames().tick()).isEmpty());
    }
    assertThat(reader.frames().tick().orElseThrow()).contains("w has been silent");
  }
}
