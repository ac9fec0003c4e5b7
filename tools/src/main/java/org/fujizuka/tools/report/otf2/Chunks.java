package org.fujizuka.tools.report.otf2;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * One file of an archive: records in chunks of a fixed size. A record is its number, its length and
 * its fields, and a field that is a whole number has only the bytes that it needs.
 */
final class Chunks {
  static final int BYTES = 256 << 10;

  /** A field with no value. */
  static final long UNDEFINED = -1;

  static final byte[] START = {0x03, 0x42};
  static final byte[] END = {0x02, 0x01};

  private static final int TIMESTAMP = 0x05;
  private static final int LONG_RECORD = 0xff;

  /** What a record may need beside its fields: a timestamp, its head, and the file's end. */
  private static final int SPARE_BYTES = 32;

  /** The fields of one record. */
  static final class Fields {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    Fields numbers(long... values) {
      for (long value : values) {
        int length =
            value == UNDEFINED
                ? 0
                : Math.ceilDiv(Long.SIZE - Long.numberOfLeadingZeros(value), Byte.SIZE);
        bytes.write(value == UNDEFINED ? 0xff : length);
        for (int at = 0; at < length; at++) {
          bytes.write((int) (value >>> (at * Byte.SIZE)));
        }
      }
      return this;
    }

    /** Adds a value of an enumeration, which is always one byte. */
    Fields choice(int value) {
      bytes.write(value);
      return this;
    }

    Fields text(String value) {
      bytes.writeBytes(value.replace('\0', ' ').getBytes(StandardCharsets.UTF_8));
      return choice(0);
    }
  }

  private final ByteArrayOutputStream file = new ByteArrayOutputStream();
  private final ByteBuffer chunk = ByteBuffer.allocate(BYTES).order(ByteOrder.LITTLE_ENDIAN);
  private long events;
  private long records;
  private long lastTime;

  Chunks() {
    begin();
  }

  /** A chunk starts with the numbers of its first and its last event. */
  private void begin() {
    Arrays.fill(chunk.array(), (byte) 0);
    chunk.clear().put(START).putLong(events + 1).putLong(0);
    lastTime = -1;
  }

  private void makeRoom(Fields fields) {
    if (chunk.remaining() < fields.bytes.size() + SPARE_BYTES) {
      file.writeBytes(chunk.putLong(START.length + Long.BYTES, events).array());
      begin();
    }
  }

  void define(int record, Fields fields) {
    makeRoom(fields);
    put(record, fields, true);
  }

  /** An event with one number for its fields is written with no length. */
  void event(int record, long time, Fields fields, boolean hasLength) {
    makeRoom(fields);
    if (time != lastTime) {
      chunk.put((byte) TIMESTAMP).putLong(time);
      lastTime = time;
    }
    put(record, fields, hasLength);
    events++;
  }

  private void put(int record, Fields fields, boolean hasLength) {
    int length = fields.bytes.size();
    chunk.put((byte) record);
    if (hasLength && length >= LONG_RECORD) {
      chunk.put((byte) LONG_RECORD).putLong(length);
    } else if (hasLength) {
      chunk.put((byte) length);
    }
    chunk.put(fields.bytes.toByteArray());
    records++;
  }

  long records() {
    return records;
  }

  void writeTo(Path path) throws IOException {
    chunk.putLong(START.length + Long.BYTES, events).put(END);
    file.write(chunk.array(), 0, chunk.position());
    Files.write(path, file.toByteArray());
  }
}
