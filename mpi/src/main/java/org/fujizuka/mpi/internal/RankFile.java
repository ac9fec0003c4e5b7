package org.fujizuka.mpi.internal;

import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.OpenFile;
import org.fujizuka.mpi.StorageException;
import org.fujizuka.mpi.internal.data.Packing;
import org.fujizuka.protocol.FileCall;
import org.fujizuka.protocol.FileResult;
import org.fujizuka.protocol.MetaOperation;

/** A rank's open file. */
final class RankFile implements OpenFile {
  static final long MOST_BYTES = 1L << 50;

  private final String path;
  private final RankStorage storage;
  private final int handle;
  private final boolean writable;
  private final boolean appends;
  private long position;

  RankFile(RankStorage storage, String path, int handle, boolean writable, boolean appends) {
    this.storage = storage;
    this.path = path;
    this.handle = handle;
    this.writable = writable;
    this.appends = appends;
  }

  void require(String name, boolean toWrite, long offset) {
    if (!storage.isOpen(this) || (toWrite && !writable)) {
      throw new StorageException(
          "EBADF",
          name
              + " "
              + path
              + " (EBADF): "
              + (storage.isOpen(this)
                  ? "it is open for reading only. Open it with FileMode.WRITE"
                  : "it has been closed. Close it last"));
    } else if (offset < 0 || offset > MOST_BYTES) {
      throw new StorageException(
          "EINVAL", name + " " + path + " (EINVAL): the offset is " + offset + ". Give 0 to 1 PiB");
    }
  }

  @Override
  public long read(Buffer buffer) {
    long bytes = readAt(position, buffer);
    position += bytes;
    return bytes;
  }

  @Override
  public long readAt(long offset, Buffer buffer) {
    require("read", false, offset);
    FileResult result =
        storage.call(
            "read",
            path,
            new FileCall.Read(
                handle, offset, Seat.required(buffer).bytes(), Packing.hasContents(buffer)));
    Packing.write(buffer, result.data());
    return result.value();
  }

  @Override
  public void write(Buffer buffer) {
    position = put(position, buffer) + buffer.bytes();
  }

  @Override
  public void writeAt(long offset, Buffer buffer) {
    put(offset, buffer);
  }

  /** Returns where it was written. */
  private long put(long offset, Buffer buffer) {
    require("write", true, offset);
    return Seat.required(buffer).bytes() == 0
        ? offset
        : storage
            .call(
                "write",
                path,
                new FileCall.Write(
                    handle,
                    appends ? FileCall.APPEND : offset,
                    buffer.bytes(),
                    Packing.read(buffer)))
            .value();
  }

  @Override
  public long position() {
    return position;
  }

  @Override
  public void seek(long offset) {
    require("seek", false, offset);
    position = offset;
  }

  private long apply(String name, MetaOperation operation, long value) {
    require(name, operation == MetaOperation.TRUNCATE, value);
    return storage.call(name, path, new FileCall.OnFile(handle, operation, value)).value();
  }

  @Override
  public long size() {
    return apply("stat", MetaOperation.GETATTR, 0);
  }

  @Override
  public void truncate(long size) {
    apply("truncate", MetaOperation.TRUNCATE, size);
  }

  @Override
  public void sync() {
    apply("sync", MetaOperation.SYNC, 0);
  }

  @Override
  public boolean tryLock() {
    return apply("lock", MetaOperation.LOCK, 0) == 1;
  }

  @Override
  public void unlock() {
    apply("unlock", MetaOperation.UNLOCK, 0);
  }

  @Override
  public void close() {
    if (storage.forget(this)) {
      storage.call("close", path, new FileCall.OnFile(handle, MetaOperation.CLOSE, 0));
    }
  }
}
