package org.fujizuka.mpi.internal.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import org.fujizuka.jobs.mpiexec.LinePrefix;
import org.jspecify.annotations.Nullable;

/** One rank's standard streams. */
public final class RankConsole {
  private final MpiProcess process;
  private final boolean[] inLine = new boolean[2];
  private @Nullable InputStream input;

  RankConsole(MpiProcess process) {
    this.process = process;
  }

  public InputStream input() {
    if (input == null) {
      input = new ByteArrayInputStream(process.appContext().application().input());
    }
    return input;
  }

  public void write(boolean error, byte[] bytes, int offset, int length) {
    RankOutput output = process.launch().output();
    if (process.launch().prefixes().isEmpty()) {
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
                        process.launch().prefixes(),
                        process.jobPs(),
                        process.worldRank(),
                        process.nodeId())
                    .getBytes(UTF_8),
            (text, from, count) -> output.write(process.rank(), error, text, from, count));
  }
}
