package org.fujizuka.protocol;

/** What is done to a name, or to the attributes of an open file. */
public enum MetaOperation {
  OPEN,
  CREATE,
  CREATE_NEW,
  STAT,
  UNLINK,
  MKDIR,
  RMDIR,
  READDIR,
  RENAME,
  CLOSE,
  SYNC,
  GETATTR,
  TRUNCATE,
  /** Sets room aside at the file's end. */
  APPEND,
  LOCK,
  UNLOCK
}
