package org.fujizuka.storage.disk;

import java.util.List;
import org.fujizuka.protocol.disk.FileFlags;
import org.fujizuka.protocol.storage.Piece;
import org.fujizuka.storage.posix.Libc;

/**
 * What ranks have written over in files of the second layer. FEFS keeps that until the write-back
 * arrives, so a file gets it back if its job is killed first. Each file has a sparse twin here.
 */
final class UndoFiles {
  private final HostTree tree;

  UndoFiles(HostTree tree) {
    this.tree = tree;
  }

  private String twinOf(HostFile file) {
    return tree.scratch() + "/overwritten-" + Long.toHexString(file.id.number());
  }

  /** Before a range of an open file is written. */
  void keep(HostFile file, int fd, Piece range) {
    if (file.id.area().isTemporary() || file.changedByOthers || range.offset() >= file.size()) {
      return;
    }
    try {
      if (file.overwritten) {
        HostCalls.using(twinOf(file), FileFlags.WRITE_ONLY, twin -> HostCalls.blank(twin, range));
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
                        twinOf(file),
                        FileFlags.WRITE_ONLY | FileFlags.CREATE,
                        twin -> copy(from, twin, block)));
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

  /** The file has been cut, which FEFS hears of at once. */
  void cut(HostFile file) {
    if (file.overwritten) {
      HostCalls.using(
          twinOf(file),
          FileFlags.WRITE_ONLY,
          twin ->
              HostCalls.call(
                  Libc.FTRUNCATE, twin, Math.min(file.size(), HostCalls.facts(twin).size())));
    }
  }

  /** FEFS has all of the file, or it is gone. */
  void forget(HostFile file) {
    if (file.overwritten) {
      file.overwritten = false;
      Libc.UNLINK.attempt(twinOf(file));
    }
  }

  /** Takes some ranges, in rising order, out of a file, which is then as FEFS has it. */
  void undo(HostFile file, List<Piece> lost) {
    long oldEnd = file.overwritten ? HostCalls.facts(twinOf(file)).size() : 0;
    HostCalls.using(
        file.path,
        FileFlags.WRITE_ONLY,
        fd -> {
          if (lost.getLast().end() >= file.size()) {
            HostCalls.call(Libc.FTRUNCATE, fd, Math.max(lost.getLast().offset(), oldEnd));
          }
          lost.forEach(range -> HostCalls.blank(fd, range));
          if (file.overwritten) {
            HostCalls.using(
                twinOf(file),
                FileFlags.READ_ONLY,
                twin ->
                    lost.forEach(
                        range ->
                            HostCalls.forEachBlock(twin, range, block -> copy(twin, fd, block))));
          }
        });
  }
}
