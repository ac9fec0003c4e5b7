package org.fujizuka.storage.posix;

import java.util.Arrays;

/** The errors of file calls, with Linux's numbers. */
public enum Errno {
  EPERM(1),
  ENOENT(2),
  EIO(5),
  EBADF(9),
  EAGAIN(11),
  EACCES(13),
  EFAULT(14),
  EBUSY(16),
  EEXIST(17),
  EXDEV(18),
  ENOTDIR(20),
  EISDIR(21),
  EINVAL(22),
  ENFILE(23),
  EMFILE(24),
  ETXTBSY(26),
  EFBIG(27),
  ENOSPC(28),
  EROFS(30),
  ENAMETOOLONG(36),
  ENOTEMPTY(39),
  ELOOP(40),
  ESTALE(116),
  EDQUOT(122);

  public final int number;

  Errno(int number) {
    this.number = number;
  }

  /** An error that is not listed counts as {@link #EIO}. */
  public static Errno of(int number) {
    return Arrays.stream(values()).filter(each -> each.number == number).findFirst().orElse(EIO);
  }
}
