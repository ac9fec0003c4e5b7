package org.fujizuka.storage;

import it.unimi.dsi.fastutil.ints.IntRBTreeSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import org.fujizuka.protocol.Attributes;
import org.fujizuka.protocol.FileFault;
import org.fujizuka.protocol.FileId;
import org.fujizuka.protocol.Piece;
import org.jspecify.annotations.Nullable;

/** What one node knows of a file that it has opened. */
final class NodeFile {
  static final long UNWRITTEN = -1;

  final FileId id;
  final Turns turns = new Turns();

  /** The SIOs that may not have written back what this node gave them. */
  final IntSet unsynced = new IntRBTreeSet();

  Attributes known;

  /** The end of what has been written here since the keeper of the name was last told. */
  long writtenEnd = UNWRITTEN;

  /** A write that passes the page cache by, while it is under way. */
  @Nullable Piece writing;

  /** Why cached data could not be written, until a call reports it. */
  @Nullable FileFault fault;

  boolean flushPlanned;

  // Where a sequential reader goes on, how far it has been read ahead for, and by how much at a
  // time.
  long nextRead;
  long aheadEnd;
  long aheadBytes;

  NodeFile(Attributes attributes) {
    id = attributes.id();
    known = attributes;
  }

  long size() {
    return Math.max(known.size(), writtenEnd);
  }

  @Nullable FileFault takeFault() {
    FileFault taken = fault;
    fault = null;
    return taken;
  }
}
