package org.fujizuka.protocol;

/** Why a file call fails, by its POSIX name. */
public enum FileFault {
  ENOENT,
  EEXIST,
  EISDIR,
  ENOTDIR,
  ENOTEMPTY,
  ENOSPC,
  EMFILE,
  EXDEV,
  EBUSY,
  EACCES,
  EINVAL,
  EIO
}
