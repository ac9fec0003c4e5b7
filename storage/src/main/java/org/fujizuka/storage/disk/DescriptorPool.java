package org.fujizuka.storage.disk;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import org.fujizuka.storage.posix.Errno;
import org.fujizuka.storage.posix.Libc;

/**
 * Keeps the emulator's descriptors within the host's limit. All ranks together may have far more
 * files open, so the one unused for longest is closed, and opened again when it is needed.
 */
final class DescriptorPool {
  private static final int MOST = 4096;
  private static final int OPEN_FILES_LIMIT = 7;

  private final SequencedSet<Descriptor> byUse = new LinkedHashSet<>();
  private int room;

  private int room() {
    if (room == 0) {
      byte[] limits = new byte[2 * Long.BYTES];
      HostCalls.call(Libc.GETRLIMIT, OPEN_FILES_LIMIT, limits);
      long limit = ByteBuffer.wrap(limits).order(ByteOrder.nativeOrder()).getLong();
      // The rest is for the pipes of native ranks.
      room = limit < 0 ? MOST : Math.clamp(limit / 16, 1, MOST);
    }
    return room;
  }

  /** Returns the host's descriptor, which is valid until the next call of this method. */
  int use(Descriptor descriptor, FileTable files) {
    if (descriptor.fd == Descriptor.CLOSED) {
      descriptor.fd = reopen(descriptor, files);
    }
    if (!descriptor.pinned) {
      byUse.addLast(descriptor);
      while (byUse.size() > room()) {
        close(byUse.getFirst());
      }
    }
    return descriptor.fd;
  }

  private static int reopen(Descriptor descriptor, FileTable files) {
    if (!files.find(descriptor.file)) {

      throw new DiskFault(
          Errno.ESTALE,
          "a command removed it while the ranks had more files open than this host allows. Raise"
              + " ulimit -n");
    }
    return HostCalls.open(descriptor.file.path, descriptor.flags, 0);
  }

  int pin(Descriptor descriptor, FileTable files) {
    descriptor.pinned = true;
    byUse.remove(descriptor);
    return use(descriptor, files);
  }

  void close(Descriptor descriptor) {
    byUse.remove(descriptor);
    if (descriptor.fd != Descriptor.CLOSED) {
      Libc.CLOSE.attempt(descriptor.fd);
      descriptor.fd = Descriptor.CLOSED;
    }
  }
}
