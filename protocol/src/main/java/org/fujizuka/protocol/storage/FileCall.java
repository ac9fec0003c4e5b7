package org.fujizuka.protocol.storage;

import org.fujizuka.config.storage.Area;
import org.jspecify.annotations.Nullable;

/**
 * What a rank asks of its node's LLIO client, which gives it its time. The disk has carried the
 * call out, and the attributes are the file's after that.
 */
public sealed interface FileCall {
  /**
   * How a file is open.
   *
   * @param coherent keeps the node's cache out of the way, so that other nodes see each write at
   *     once
   */
  record Mode(boolean write, boolean direct, boolean coherent) {}

  /** An opening that has succeeded, and has emptied the file of {@code cutBytes}. */
  record Open(int handle, OnPath lookUp, Mode mode, Attributes file, long cutBytes)
      implements FileCall {}

  /** A read, which gives fewer bytes than were wanted at the file's end. */
  record Read(int handle, Piece range, long wanted, Attributes file) implements FileCall {}

  /** A write. */
  record Write(int handle, Piece range, boolean appends, Attributes file) implements FileCall {}

  /** A change of an open file's size. */
  record Resize(int handle, long oldSize, Attributes file) implements FileCall {}

  /** An operation on an open file. One that gives something up comes before the disk's call. */
  record OnFile(int handle, MetaOperation operation, @Nullable Attributes file)
      implements FileCall {}

  /**
   * An operation on a name.
   *
   * @param names how many the answer has
   * @param freed a file that has lost its last name and its last user, so that its data can go
   */
  record OnPath(
      MetaOperation operation, Area area, String path, int names, @Nullable Attributes freed)
      implements FileCall {}

  /** The last user of a file with no name has closed it. */
  record Discard(Attributes file) implements FileCall {}
}
