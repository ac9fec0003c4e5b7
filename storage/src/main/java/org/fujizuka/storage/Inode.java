package org.fujizuka.storage;

import static java.util.Objects.requireNonNull;

import org.fujizuka.protocol.Attributes;
import org.fujizuka.protocol.Remains;
import org.jspecify.annotations.Nullable;

/** A file, a directory, or a name that is known to be free. */
final class Inode {
  static final long UNLOCKED = -1;

  final Remains.Kind kind;
  @Nullable Attributes attributes;

  /** Whether the submitter's disk has to be brought up to date. */
  boolean changed;

  boolean named = true;
  int opens;
  long lockedBy = UNLOCKED;

  Inode(Remains.Kind kind, @Nullable Attributes attributes, boolean changed) {
    this.kind = kind;
    this.attributes = attributes;
    this.changed = changed;
  }

  Attributes file() {
    return requireNonNull(attributes);
  }

  long size() {
    return attributes == null ? 0 : attributes.size();
  }

  /** Notes a change of contents, after which the file has this size. */
  void change(long size) {
    Attributes old = file();
    attributes =
        new Attributes(
            old.id(), old.origin(), Math.min(old.keptBytes(), size), size, old.version() + 1);
    changed = true;
  }
}
