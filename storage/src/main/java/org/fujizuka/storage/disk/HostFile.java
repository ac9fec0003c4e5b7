package org.fujizuka.storage.disk;

import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import java.util.LinkedHashSet;
import java.util.Set;
import org.fujizuka.protocol.storage.Attributes;
import org.fujizuka.protocol.storage.FileId;
import org.fujizuka.storage.posix.FileStat;
import org.jspecify.annotations.Nullable;

/** A file that a job's ranks have used, as it was after their last call on it. */
final class HostFile {
  private static final int NO_NODE = -1;

  final FileId id;
  final FileStat.Inode inode;
  final boolean isRegular;

  /** The node whose {@code /local} has it, or else 0. */
  final int owner;

  final Set<Descriptor> descriptors = new LinkedHashSet<>(1);

  /** The nodes that have written to it since they last waited for FEFS. */
  final IntSet writers = new IntOpenHashSet(0);

  /** Where it was last seen. */
  String path;

  FileStat.Stamp stamp;

  /**
   * The size that this window's long writes have reserved. The real file grows as their data
   * arrives.
   */
  long reservedSize;

  /**
   * Whether anything but the job's ranks has changed the file. If so, lost writes are not undone.
   */
  boolean changedByOthers;

  /** Whether {@link UndoFiles} holds some of its old data. */
  boolean overwritten;

  /** Made at the first write that stays in a node's cache. */
  @Nullable CachedWrites cachedWrites;

  private long changes;
  private int lastWriter = NO_NODE;
  private long changesBeforeLastWriter;

  HostFile(FileId id, int owner, String path, FileStat stat) {
    this.id = id;
    this.owner = owner;
    this.path = path;
    inode = stat.inode();
    isRegular = stat.isRegular();
    stamp = stat.stamp();
  }

  long size() {
    return Math.max(stamp.size(), reservedSize);
  }

  Attributes seenFrom(int node) {
    return new Attributes(id, size(), node == lastWriter ? changesBeforeLastWriter : changes);
  }

  /**
   * Records the file's attributes before a call. Only a new size invalidates the nodes' caches,
   * since the host's timestamps differ from run to run.
   */
  void observe(FileStat now) {
    changedByOthers |= !now.stamp().equals(stamp);
    if (now.size() != stamp.size()) {
      changed(NO_NODE, now);
    }
    stamp = now.stamp();
  }

  void changed(int node, FileStat now) {
    stamp = now.stamp();
    if (node != lastWriter) {
      changesBeforeLastWriter = changes;
      lastWriter = node;
    }
    changes++;
  }
}
