package org.fujizuka.mpi.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import org.fujizuka.jobs.LinePrefix;
import org.jspecify.annotations.Nullable;

/** One rank's standard streams. */
final class RankConsole {
  private final MpiProcess process;
  private final boolean[] inLine = new boolean[2];
  private @Nullable InputStream input;

  RankConsole(MpiProcess process) {
    this.process = process;
  }

  InputStream input() {
    if (input == null) {
      input = new ByteArrayInputStream(process.role().application().input());
    }
    return input;
  }

  void write(boolean error, byte[] bytes, int offset, int length) {
    RankOutput output = process.library().output();
    if (process.library().prefixes().isEmpty()) {
      output.write(process.rank(), error, bytes, offset, length);
      return;
    }
    int stream = error ? 1 : 0;
    inLine[stream] =
        !LinePrefix.write(
            bytes,
            offset,
            length,
            !inLine[stream],
            () ->
                LinePrefix.of(
                        process.library().prefixes(),
                        process.jobPs(),
                        process.worldRank(),
                        process.nodeId())
                    .getBytes(UTF_8),
            (text, from, count) -> output.write(process.rank(), error, text, from, count));
  }
}
