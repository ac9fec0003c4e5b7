package org.fujizuka.bridge.posix;

import java.io.ByteArrayOutputStream;
import java.util.Map;
import java.util.TreeMap;
import org.fujizuka.bridge.process.Child;
import org.fujizuka.mpi.StorageException;
import org.fujizuka.mpi.internal.RankServices;
import org.fujizuka.protocol.Notice;
import org.jspecify.annotations.Nullable;

/**
 * Where a process's standard output and error go: to the rank's, or to a file that it has put in
 * their place.
 */
public final class Console implements Child.Printer {
  private record Redirection(Descriptor file, ByteArrayOutputStream pending) {}

  private final RankServices services;
  private final Map<Boolean, Redirection> byStream = new TreeMap<>();

  public Console(RankServices services) {
    this.services = services;
  }

  @Override
  public void print(boolean error, byte[] bytes) {
    Redirection redirection = byStream.get(error);
    if (redirection == null) {
      services.print(error, bytes);
    } else {
      redirection.pending().writeBytes(bytes);
    }
  }

  /**
   * Writes all that has been printed between two calls at once, since the pipe cuts it up by
   * chance.
   */
  public void flush() {
    for (Redirection each : byStream.values()) {
      byte[] bytes = each.pending().toByteArray();
      each.pending().reset();
      try {
        each.file().write(bytes);
      } catch (StorageException refused) {
        services.notice(Notice.Kind.FILE_LIMIT, String.valueOf(refused.getMessage()));
      }
    }
  }

  void redirect(boolean error, @Nullable Descriptor file) {
    Redirection old =
        file == null
            ? byStream.remove(error)
            : byStream.put(error, new Redirection(file.share(), new ByteArrayOutputStream()));
    if (old != null) {
      old.file().release();
    }
  }
}
