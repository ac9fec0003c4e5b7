package org.fujizuka.runtime.output;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.fujizuka.mpi.internal.process.RankOutput;

/** Keeps the ranks' output in memory. */
public final class CapturedOutput implements RankOutput, PrintedText {
  private record Key(int rank, boolean error) {}

  private final Map<Key, ByteArrayOutputStream> streams = new ConcurrentHashMap<>();

  @Override
  public void write(int rank, boolean error, byte[] bytes, int offset, int length) {
    streams
        .computeIfAbsent(new Key(rank, error), _ -> new ByteArrayOutputStream())
        .write(bytes, offset, length);
  }

  @Override
  public void discard() {
    streams.clear();
  }

  @Override
  public String text(int rank, boolean error) {
    ByteArrayOutputStream stream = streams.get(new Key(rank, error));
    return stream == null ? "" : stream.toString(StandardCharsets.UTF_8);
  }
}
