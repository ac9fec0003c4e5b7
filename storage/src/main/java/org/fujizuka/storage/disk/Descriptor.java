package org.fujizuka.storage.disk;

import org.fujizuka.protocol.disk.FileFlags;
import org.fujizuka.protocol.storage.Attributes;
import org.fujizuka.protocol.storage.FileCall;
import org.fujizuka.storage.posix.Errno;
import org.jspecify.annotations.Nullable;

/** A file that a rank has open. */
final class Descriptor {
  static final int CLOSED = -1;

  final HostFile file;

  /** The flags with which to reopen the file. */
  final int flags;

  final FileCall.Mode mode;

  /** The attributes of the SIOs' copy, for a common file. */
  final @Nullable Attributes common;

  /** The host's descriptor, which {@link DescriptorPool} may take back while it is not used. */
  int fd;

  /** Whether the host's descriptor must stay, for a lock or for a file that has no name. */
  boolean pinned;

  /** Whether real data has been written through it since its last sync. */
  boolean hasData;

  Descriptor(HostFile file, int fd, int flags, FileCall.Mode mode, @Nullable Attributes common) {
    this.file = file;
    this.fd = fd;
    this.flags = flags;
    this.mode = mode;
    this.common = common;
  }

  /** Whether the node's LLIO client has a handle for this descriptor, and so times its calls. */
  boolean isTimed() {
    return file.isRegular && (flags & FileFlags.PATH_ONLY) == 0;
  }

  Attributes seenFrom(int node) {
    return common == null ? file.seenFrom(node) : common;
  }

  void require(boolean toWrite) {
    if (!file.isRegular) {
      throw new DiskFault(toWrite ? Errno.EBADF : Errno.EISDIR);
    } else if (!isTimed()
        || (flags & FileFlags.ACCESS_MASK)
            == (toWrite ? FileFlags.READ_ONLY : FileFlags.WRITE_ONLY)) {
      throw new DiskFault(Errno.EBADF, "it is not open for that. Open it in another mode");
    }
  }
}
