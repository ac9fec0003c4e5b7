package org.fujizuka.storage.disk;

import java.util.List;
import org.fujizuka.protocol.disk.FileFlags;
import org.fujizuka.protocol.storage.Piece;
import org.fujizuka.storage.posix.Libc;

/**
 * Saves the data that ranks overwrite in second-layer files. FEFS would keep the old data until the
 * write-back arrives, so it is restored if the job is killed first. Each file has a sparse undo
 * file with the same offsets.
 */
final class UndoFiles {
  private final HostTree tree;

  UndoFiles(HostTree tree) {
    this.tree = tree;
  }

  private String undoPath(HostFile file) {
    return tree.scratch() + "/overwritten-" + Long.toHexString(file.id.number());
  }

  /** Saves the old data of a range that is about to be written. */
  void saveOldData(HostFile file, int fd, Piece range) {
    if (file.id.area().isTemporary() || file.changedByOthers || range.offset() >= file.size()) {
      return;
    }
    try {
      if (file.overwritten) {
        HostCalls.using(undoPath(file), FileFlags.WRITE_ONLY, undo -> HostCalls.zero(undo, range));
      }
      HostCalls.forEachBlock(
          fd,
          range,
          block -> {
            file.overwritten = true;
            HostCalls.using(
                HostCalls.pathOf(fd),
                FileFlags.READ_ONLY,
                from ->
                    HostCalls.using(
                        undoPath(file),
                        FileFlags.WRITE_ONLY | FileFlags.CREATE,
                        undo -> copy(from, undo, block)));
          });
    } catch (DiskFault noRoom) {
      // The write itself can still succeed. A loss will then be listed, but not carried out.
      file.changedByOthers = true;
      forget(file);
    }
  }

  private static void copy(int from, int to, Piece block) {
    HostCalls.write(to, block.offset(), HostCalls.read(from, block.offset(), (int) block.length()));
  }

  /** Follows a truncation, which reaches FEFS at once and so cannot be undone. */
  void truncate(HostFile file) {
    if (file.overwritten) {
      HostCalls.using(
          undoPath(file),
          FileFlags.WRITE_ONLY,
          undo ->
              HostCalls.call(
                  Libc.FTRUNCATE, undo, Math.min(file.size(), HostCalls.stat(undo).size())));
    }
  }

  /** Deletes the undo file, once the file is written back or deleted. */
  void forget(HostFile file) {
    if (file.overwritten) {
      file.overwritten = false;
      Libc.UNLINK.attempt(undoPath(file));
    }
  }

  /** Restores a file to what FEFS has. The {@code lost} ranges are in rising order. */
  void undo(HostFile file, List<Piece> lost) {
    long oldEnd = file.overwritten ? HostCalls.stat(undoPath(file)).size() : 0;
    HostCalls.using(
        file.path,
        FileFlags.WRITE_ONLY,
        fd -> {
          if (lost.getLast().end() >= file.size()) {
            HostCalls.call(Libc.FTRUNCATE, fd, Math.max(lost.getLast().offset(), oldEnd));
          }
          lost.forEach(range -> HostCalls.zero(fd, range));
          if (file.overwritten) {
            HostCalls.using(
                undoPath(file),
                FileFlags.READ_ONLY,
                undo ->
                    lost.forEach(
                        range ->
                            HostCalls.forEachBlock(undo, range, block -> copy(undo, fd, block))));
          }
        });
  }
}
