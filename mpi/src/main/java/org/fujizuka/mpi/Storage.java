package org.fujizuka.mpi;

import java.util.List;

/**
 * A rank's files, in virtual time. {@code /local} is its node's temporary area, {@code /share} the
 * job's, and {@code /2ndfs} is FEFS directly. Any other path is on the second layer, behind LLIO's
 * cache. A call that fails throws {@link StorageException}.
 *
 * {@snippet :
 * try (OpenFile file = mpi.storage().create("/local/checkpoint")) {
 *   file.write(Buffer.ofSize(1L << 30));
 * }
 * }
 */
public interface Storage {
  OpenFile open(String path, FileMode... modes);

  /** Opens a new or emptied file for writing. */
  default OpenFile create(String path) {
    return open(path, FileMode.CREATE, FileMode.TRUNCATE);
  }

  /** Whether it is a file or a directory. */
  boolean exists(String path);

  /** {@code stat}: the bytes in a file. */
  long size(String path);

  /** Deletes a file. */
  void delete(String path);

  /** Gives a file another name in its area, in place of any file that has it. */
  void rename(String from, String to);

  void makeDirectory(String path);

  /** Removes an empty directory. */
  void removeDirectory(String path);

  /** The names in a directory, sorted. */
  List<String> list(String path);
}
