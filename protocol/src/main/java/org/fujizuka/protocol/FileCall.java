package org.fujizuka.protocol;

import org.jspecify.annotations.Nullable;

/** What a rank asks of its node's LLIO client. A file is named by the handle that opened it. */
public sealed interface FileCall {
  /** The offset of a write at the file's end. */
  long APPEND = -1;

  /**
   * The result's value is a handle.
   *
   * @param coherent keeps the node's cache out of the way, so that other nodes see each write at
   *     once
   */
  record Open(
      String path,
      boolean write,
      boolean create,
      boolean exclusive,
      boolean truncate,
      boolean direct,
      boolean coherent)
      implements FileCall {}

  /** The result's value is the bytes read. */
  record Read(int handle, long offset, long bytes, boolean real) implements FileCall {}

  /** The result's value is the offset written at. */
  record Write(int handle, long offset, long bytes, byte @Nullable [] data) implements FileCall {}

  /** An operation on an open file. */
  record OnFile(int handle, MetaOperation operation, long value) implements FileCall {}

  /** An operation on a name, or for a renaming on two. */
  record OnPath(MetaOperation operation, String path, String other) implements FileCall {}
}
