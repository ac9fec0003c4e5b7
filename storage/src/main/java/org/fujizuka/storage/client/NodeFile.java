package org.fujizuka.storage.client;

import it.unimi.dsi.fastutil.ints.IntRBTreeSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import java.util.ArrayList;
import java.util.List;
import org.fujizuka.protocol.storage.Attributes;
import org.fujizuka.protocol.storage.FileId;
import org.fujizuka.protocol.storage.Piece;
import org.fujizuka.storage.server.SerialQueue;

/** What one node knows of a file that it has opened. */
final class NodeFile {

  final FileId id;
  final SerialQueue queue = new SerialQueue();

  /** The SIOs that may not have written back what this node gave them. */
  final IntSet unsynced = new IntRBTreeSet();

  // The attributes that the metadata server last reported.
  long knownSize;
  long version;

  /** The end of what has been written here since the metadata server was last told. */
  long writtenEnd;

  /** The writes that have begun, and are neither cached nor sent yet. */
  final List<Piece> writing = new ArrayList<>(0);

  boolean flushPlanned;

  // Read-ahead: the offset of the next sequential read, the end of the window, and its size.
  long nextRead;
  long aheadEnd;
  long aheadBytes;

  NodeFile(Attributes attributes) {
    id = attributes.id();
    knownSize = attributes.size();
    version = attributes.version();
  }

  long size() {
    return Math.max(knownSize, writtenEnd);
  }
}
