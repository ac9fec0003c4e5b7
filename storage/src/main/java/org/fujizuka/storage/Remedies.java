package org.fujizuka.storage;

import org.fujizuka.config.Area;
import org.fujizuka.config.Llio;
import org.fujizuka.config.Sizes;
import org.fujizuka.protocol.FileFault;

/** Says why a file call failed, and what to do. */
final class Remedies {
  private Remedies() {}

  static String of(FileFault fault, Area area, LaunchStorage storage) {
    Llio llio = storage.llio();
    return switch (fault) {
      case ENOENT ->
          "no such file or directory"
              + (area == Area.LOCAL
                  ? " on this node. Each node has a /local of its own"
                  : ". Check the path, and make its directory first");
      case EEXIST -> "it exists already. Delete it, or choose another name";
      case EISDIR -> "it is a directory. Name a file; renaming a directory is not modelled";
      case ENOTDIR -> "a file stands where a directory is needed. Check the path";
      case ENOTEMPTY -> "the directory is not empty. Delete what is in it first";
      case ENOSPC ->
          area == Area.LOCAL
              ? "no space is left in /local, which has "
                  + Sizes.text(llio.localBytes())
                  + ". Raise --llio localtmp-size"
              : "no space is left on an SSD of /share, which has "
                  + Sizes.text(storage.perSio(llio.sharedBytes()))
                  + " on each of "
                  + storage.sioCount()
                  + ". Raise --llio sharedtmp-size, or stripe-count for a large file";
      case EMFILE ->
          "the process has "
              + llio.openFiles()
              + " files open, which is its limit. Close some, or raise -L proc-openfd";
      case EXDEV -> "the two paths lie in different areas. Copy the data, then delete the file";
      case EBUSY ->
          "it is a common file, which can only be read. Run llio_transfer --purge on it first";
      case EACCES -> "it is not a plain file or directory that this user may use. Choose another";
      case EINVAL -> "no file can have this name. Use a shorter one, with no NUL in it";
      case EIO -> "the submitter's disk could not be read. Leave the file alone while mpiexec runs";
    };
  }
}
