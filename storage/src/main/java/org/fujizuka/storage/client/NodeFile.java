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
  final SerialQueue turns = new SerialQueue();

  /** The SIOs that may not have written back what this node gave them. */
  final IntSet unsynced = new IntRBTreeSet();

  // What the keeper of the name has last told.
  long knownSize;
  long version;

  /** The end of what has been written here since the keeper of the name was last told. */
  long writtenEnd;

  /** The writes that have begun, and are neither cached nor sent yet. */
  final List<Piece> writing = new ArrayList<>(0);

  boolean flushPlanned;

  // Where a sequential reader goes on, how far it has been read ahead for, and by how much at a
  // time.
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
