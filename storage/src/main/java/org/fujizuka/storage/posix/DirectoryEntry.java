package org.fujizuka.storage.posix;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.fujizuka.config.input.ByteText;

/** A name in a directory, and the form in which a listing travels. */
public record DirectoryEntry(long inode, byte type, String name) {
  private static final int HEAD_BYTES = Long.BYTES + 1;

  /** Whether the name is other than {@code .} or {@code ..}. */
  public boolean isChild() {
    return !name.equals(".") && !name.equals("..");
  }

  public static byte[] pack(List<DirectoryEntry> entries) {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    for (DirectoryEntry entry : entries) {
      packed.writeBytes(
          ByteBuffer.allocate(HEAD_BYTES)
              .order(ByteOrder.nativeOrder())
              .putLong(entry.inode)
              .put(entry.type)
              .array());
      packed.writeBytes(ByteText.bytes(entry.name + "\0"));
    }
    return packed.toByteArray();
  }

  public static List<DirectoryEntry> unpack(byte[] packed) {
    ByteBuffer fields = ByteBuffer.wrap(packed).order(ByteOrder.nativeOrder());
    List<DirectoryEntry> entries = new ArrayList<>();
    for (int at = 0, end; at < packed.length; at = end + 1) {
      end = at + HEAD_BYTES;
      while (packed[end] != 0) {
        end++;
      }
      entries.add(
          new DirectoryEntry(
              fields.getLong(at),
              packed[at + Long.BYTES],
              ByteText.of(Arrays.copyOfRange(packed, at + HEAD_BYTES, end))));
    }
    return entries;
  }
}
