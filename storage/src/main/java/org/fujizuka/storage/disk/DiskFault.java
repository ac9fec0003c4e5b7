package org.fujizuka.storage.disk;

import org.fujizuka.storage.posix.Errno;
import org.fujizuka.storage.posix.Libc;

/** Ends a call with one of Linux's error numbers. */
final class DiskFault extends RuntimeException {
  final int error;

  /** The cause and the remedy, or empty for the usual ones. */
  final String text;

  DiskFault(int error, String text) {
    super(null, null, false, false);
    this.error = error;
    this.text = text;
  }

  DiskFault(Errno error, String text) {
    this(error.number, text);
  }

  DiskFault(Errno error) {
    this(error, "");
  }

  boolean is(Errno other) {
    return error == other.number;
  }

  String explanation() {
    if (!text.isEmpty()) {
      return text;
    }
    return switch (Errno.of(error)) {
      case ENOENT -> "no such file or directory. Check the path, and make its directory first";
      case EEXIST -> "it exists already. Delete it, or choose another name";
      case EISDIR -> "it is a directory. Name a file";
      case ENOTDIR -> "a file stands where a directory is needed. Check the path";
      case ENOTEMPTY -> "the directory is not empty. Delete what is in it first";
      case EXDEV -> "the two paths lie in different areas. Copy the data, then delete the file";
      case EBUSY ->
          "it is a common file, which can only be read. Run llio_transfer --purge on it first";
      case EACCES, EPERM -> "this user may not do that. Check the permissions";
      case ENAMETOOLONG -> "no file can have this name. Use a shorter one";
      default -> "the submitter's disk, not Fugaku's, refused it: " + Libc.describe(error);
    };
  }
}
