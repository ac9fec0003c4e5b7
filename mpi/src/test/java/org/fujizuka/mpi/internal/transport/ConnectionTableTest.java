package org.fujizuka.mpi.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionTableTest {
  private static final int PEERS = 40;

  private final ConnectionTable table = new ConnectionTable();

  /** These collide in every small table, and need most bits of a word. */
  private static int peer(int number) {
    return number << 24;
  }

  /** Gives each peer other counts, all of which fit a shared word. */
  private void openAll() {
    for (int number = 0; number < PEERS; number++) {
      int connection = table.find(peer(number));
      table.setState(connection, ConnectionTable.MEMORY_SAVING + number % 2);
      table.fill(connection, 100 + number, 1_000);
      for (int sent = 0; sent < 3 * number; sent++) {
        table.countSend(connection);
      }
      for (int sequence = 0; sequence < number; sequence++) {
        table.acceptInOrder(connection, sequence);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"nothing", "sent", "received", "bytes"})
  void theOtherConnectionsAreKeptWhenOneOutgrowsItsBits(String field) {
    openAll();
    int busy = table.find(1);
    for (int count = 0; count < 300; count++) {
      switch (field) {
        case "sent" -> assertThat(table.countSend(busy)).isEqualTo(count);
        case "received" -> assertThat(table.acceptInOrder(busy, count)).isTrue();
        case "bytes" -> assertThat(table.fill(busy, 1_000, 300_000)).isEqualTo(count == 299);
        default -> assertThat(table.acceptInOrder(busy, count + 1)).isFalse();
      }
    }
    IntStream.range(2, 200).forEach(table::find);
    for (int number = 0; number < PEERS; number++) {
      int connection = table.find(peer(number));
      assertThat(table.state(connection)).isEqualTo(ConnectionTable.MEMORY_SAVING + number % 2);
      assertThat(table.sent(connection)).isEqualTo(3 * number);
      assertThat(table.received(connection)).isEqualTo(number);
      assertThat(table.fill(connection, 899 - number, 1_000)).isFalse();
      assertThat(table.fill(connection, 1, 1_000)).isTrue();
    }
    assertThat(table.peers().sorted())
        .isEqualTo(IntStream.range(0, PEERS).mapToObj(ConnectionTableTest::peer).toList());
  }

  @Test
  void aBufferIsFullWhileBothItsHalvesAre() {
    int connection = table.find(7);
    table.fill(connection, 500, 500);
    assertThat(table.isFull(connection)).isFalse();
    table.fill(connection, 500, 500);
    assertThat(table.isFull(connection)).isTrue();
    table.freeHalf(connection);
    assertThat(table.isFull(connection)).isFalse();
  }
}
