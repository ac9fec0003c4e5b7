package org.fujizuka.protocol.storage;

/** What is done to a name, or to the attributes of an open file. */
public enum MetaOperation {
  OPEN,
  CREATE,
  STAT,
  UNLINK,
  MKDIR,
  RMDIR,
  READDIR,
  RENAME,
  LINK,
  SETATTR,
  STATFS,
  CLOSE,
  SYNC,
  GETATTR,
  /** Sets room aside at the file's end. */
  APPEND,
  LOCK,
  UNLOCK
}
