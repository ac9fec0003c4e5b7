package org.fujizuka.mpi.internal.transport;

import it.unimi.dsi.fastutil.HashCommon;
import java.util.stream.IntStream;

/**
 * A rank's connections. Every message reads one and a large job has millions, so they are kept in
 * one open-addressed array, which costs one cache miss a message and no objects. A connection is
 * identified by its place, which is valid until the next {@link #find}.
 *
 * <p>A connection has its peer and three fields. Those share one word until any of the rank's
 * outgrows its bits, and have a word each from then on.
 */
class ConnectionTable {
  /** The states of a connection, in the order in which it goes through them. */
  static final int CLOSED = 0;

  static final int CONNECTING = 1;
  static final int MEMORY_SAVING = 2;
  static final int FAST = 3;

  private static final int SENT = 1;
  private static final int RECEIVED = 2;

  /**
   * This field has the state lowest, then the full halves of the peer's buffer, then the bytes in
   * the next.
   */
  private static final int STATE = 3;

  private static final int TWO_BITS = 3;
  private static final int HALF = 1 << 2;
  private static final int BYTES_SHIFT = 4;
  private static final int MOST_HALF_BYTES = 1 << 26;

  /** In a shared word, each count has so many bits, and the last field has the rest. */
  private static final int COUNT_BITS = 7;

  // A connection's words, as a power of two.
  private static final int NARROW = 1;
  private static final int WIDE = 2;

  private int width = NARROW;

  /** A connection's first word is its peer plus one, so that 0 marks an empty place. */
  private int[] table = new int[8 << NARROW];

  private int size;

  /** The connection to a peer, which is closed if it is new. */
  int find(int peer) {
    int place = probe(table, peer + 1);
    if (table[place << width] == 0) {
      if (++size > (table.length >> width) * 3 / 4) {
        grow();
        place = probe(table, peer + 1);
      }
      table[place << width] = peer + 1;
    }
    return place;
  }

  int size() {
    return size;
  }

  /** Reads the first two places that a peer may be in. */
  int prefetch(int peer) {
    int last = (table.length >> width) - 1;
    int key = peer + 1;
    return table[(key & last) << width] + table[((key + stride(key)) & last) << width];
  }

  /**
   * Consecutive peers start in one cache line, which suits the many patterns that go through them
   * in turn.
   */
  private int probe(int[] words, int key) {
    int last = (words.length >> width) - 1;
    int place = key & last;
    while (words[place << width] != 0 && words[place << width] != key) {
      place = (place + stride(key)) & last;
    }
    return place;
  }

  /** Each key has a stride of its own, so that runs of peers make no long chains. */
  private static int stride(int key) {
    return HashCommon.mix(key) | 1;
  }

  private void grow() {
    int[] larger = new int[2 * table.length];
    for (int at = 0; at < table.length; at += 1 << width) {
      if (table[at] != 0) {
        System.arraycopy(table, at, larger, probe(larger, table[at]) << width, 1 << width);
      }
    }
    table = larger;
  }

  private static int shift(int field) {
    return (field - 1) * COUNT_BITS;
  }

  private static int narrowMost(int field) {
    return field == STATE ? -1 >>> shift(STATE) : (1 << COUNT_BITS) - 1;
  }

  private int get(int connection, int field) {
    return width == WIDE
        ? table[(connection << WIDE) + field]
        : table[(connection << NARROW) + 1] >>> shift(field) & narrowMost(field);
  }

  private void set(int connection, int field, int value) {
    if (width == NARROW && value > narrowMost(field)) {
      widen();
    }
    if (width == WIDE) {
      table[(connection << WIDE) + field] = value;
    } else {
      table[(connection << NARROW) + 1] ^= (get(connection, field) ^ value) << shift(field);
    }
  }

  private void widen() {
    int[] wider = new int[2 * table.length];
    for (int place = 0; place < table.length >> NARROW; place++) {
      wider[place << WIDE] = table[place << NARROW];
      for (int field = SENT; field <= STATE; field++) {
        wider[(place << WIDE) + field] = get(place, field);
      }
    }
    table = wider;
    width = WIDE;
  }

  int state(int connection) {
    return get(connection, STATE) & TWO_BITS;
  }

  void setState(int connection, int state) {
    set(connection, STATE, (get(connection, STATE) & ~TWO_BITS) | state);
  }

  /** Whether both halves of the peer's receive buffer are full. */
  boolean isFull(int connection) {
    return (get(connection, STATE) / HALF & TWO_BITS) == 2;
  }

  /** Takes space in the peer's receive buffer. Returns whether that fills a half of it. */
  boolean fill(int connection, long bytes, long halfBytes) {
    int word = get(connection, STATE);
    long used = (word >>> BYTES_SHIFT) + bytes;
    int flags = word & ((1 << BYTES_SHIFT) - 1);
    boolean fills = used >= Math.min(halfBytes, MOST_HALF_BYTES);
    set(connection, STATE, fills ? flags + HALF : (int) used << BYTES_SHIFT | flags);
    return fills;
  }

  void freeHalf(int connection) {
    set(connection, STATE, get(connection, STATE) - HALF);
  }

  /** Counts a send, and returns how many came before it. */
  int countSend(int connection) {
    int before = sent(connection);
    set(connection, SENT, before + 1);
    return before;
  }

  /** Counts a message if it is the next in its sender's order. */
  boolean acceptInOrder(int connection, int sequence) {
    if (received(connection) != sequence) {
      return false;
    }
    set(connection, RECEIVED, sequence + 1);
    return true;
  }

  int sent(int connection) {
    return get(connection, SENT);
  }

  int received(int connection) {
    return get(connection, RECEIVED);
  }

  /** The peers whose connections are open. */
  IntStream peers() {
    return places().filter(place -> state(place) >= MEMORY_SAVING).map(this::peer);
  }

  /** The peers that are still in memory-saving mode after more than {@code sends} sends. */
  IntStream savingPeers(int sends) {
    return places()
        .filter(place -> state(place) == MEMORY_SAVING && sent(place) > sends)
        .map(this::peer);
  }

  private int peer(int connection) {
    return table[connection << width] - 1;
  }

  private IntStream places() {
    return IntStream.range(0, table.length >> width);
  }
}
