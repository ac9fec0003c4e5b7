package org.fujizuka.storage.disk;

import java.util.Arrays;
import org.fujizuka.config.storage.Area;
import org.fujizuka.protocol.disk.DiskCall;
import org.fujizuka.protocol.disk.DiskResult;
import org.fujizuka.protocol.disk.FileFlags;
import org.fujizuka.protocol.storage.FileCall;
import org.fujizuka.protocol.storage.Piece;
import org.fujizuka.storage.posix.Errno;
import org.fujizuka.storage.posix.Libc;

/** Reads, writes and resizes a job's open files. */
final class DataCalls {
  private static final int SET_FLAGS = 4;
  private static final int SEEK_CURRENT = 1;
  private static final int KEEP_SIZE = 1;
  private static final int PUNCH_HOLE = 2;
  private static final int ZERO_RANGE = 16;
  private static final int NOT_SUPPORTED = 95;
  private static final byte[] ZEROS = new byte[DiskCall.BLOCK_BYTES];

  private final JobDisk job;

  DataCalls(JobDisk job) {
    this.job = job;
  }

  /**
   * Returns the call's descriptor, after checking its mode and refreshing the file's attributes.
   */
  private Descriptor refreshed(RankDescriptors caller, DiskCall call, boolean toWrite) {
    Descriptor descriptor = caller.descriptor(call.handle());
    descriptor.require(toWrite);
    descriptor.file.observe(HostCalls.stat(job.fd(descriptor)));
    return descriptor;
  }

  private static Piece range(long offset, long bytes) {
    if (offset < 0 || bytes < 0 || offset + bytes < 0) {
      throw new DiskFault(Errno.EINVAL, "the offset or the size is out of range");
    }
    return new Piece(offset, bytes);
  }

  DiskResult read(RankDescriptors caller, DiskCall call) {
    Descriptor descriptor = refreshed(caller, call, false);
    HostFile file = descriptor.file;
    long offset = call.number(0);
    Piece range = range(offset, Math.clamp(file.size() - offset, 0, call.number(1)));
    byte[] data = {};
    if (call.number(2) != 0) {
      job.queue.transfers.requireNoOverlap(file, range, false);
      if (range.length() <= DiskCall.MOST_CARRIED_BYTES) {
        data = readWhole(descriptor.fd, range);
      } else {
        job.queue.transfers.add(file, range, false);
      }
    }
    if (file.cachedWrites != null && file.cachedWrites.isHiddenFrom(caller.node, range)) {
      job.warn(
          "stale",
          "a rank read what another node had written to "
              + job.tree.areaPathOf(file.path)
              + " and not yet flushed. On Fugaku it may get the old data. Sync or close the file"
              + " on that node first.");
    }
    return new DiskResult(
        0,
        range.length(),
        data,
        "",
        new FileCall.Read(call.handle(), range, call.number(1), descriptor.seenFrom(caller.node)));
  }

  DiskResult readBlock(RankDescriptors caller, DiskCall call) {
    return DiskResult.of(
        readWhole(
            job.fd(caller.descriptor(call.handle())), new Piece(call.number(0), call.number(1))));
  }

  /**
   * Pads a short read with zeros: the file may not yet have grown to the size that a long write
   * reserved.
   */
  private static byte[] readWhole(int fd, Piece range) {
    byte[] data = HostCalls.read(fd, range.offset(), (int) range.length());
    return data.length == range.length() ? data : Arrays.copyOf(data, (int) range.length());
  }

  DiskResult write(RankDescriptors caller, DiskCall call) {
    Descriptor descriptor = refreshed(caller, call, true);
    HostFile file = descriptor.file;
    int fd = descriptor.fd;
    boolean appends = call.number(0) == DiskCall.AT_END;
    boolean hasContents = call.number(2) != 0;
    Piece range = range(appends ? file.size() : call.number(0), call.number(1));
    Piece needed = appends ? LongTransfers.from(file.stamp.size()) : range;
    job.queue.transfers.requireNoOverlap(file, needed, true);
    job.quota.resize(file, Math.max(file.size(), range.end()));
    job.undoFiles.saveOldData(file, fd, range);
    if (call.data().length > 0 && appends) {
      long offset = append(fd, call.data());
      file.changedByOthers |= offset != range.offset();
      range = new Piece(offset, range.length());
    } else if (call.data().length > 0) {
      HostCalls.write(fd, range.offset(), call.data());
    } else if (hasContents) {
      job.queue.transfers.add(file, needed, true);
      job.queue.transfers.reserveSize(file, range.end());
    } else {
      writeZeros(fd, range, file.stamp.size());
    }
    descriptor.hasData |= hasContents;
    return written(caller, call.handle(), range, appends);
  }

  /** Writes zeros, which take no space on the host where the file had no data. */
  private static void writeZeros(int fd, Piece range, long size) {

    HostCalls.zero(fd, Piece.between(range.offset(), Math.min(range.end(), size)));
    if (range.end() > size) {
      HostCalls.call(Libc.FTRUNCATE, fd, range.end());
    }
  }

  /**
   * Appends with {@code O_APPEND}, so that nothing is lost if a command appends too. Returns the
   * offset.
   */
  private static long append(int fd, byte[] data) {
    HostCalls.call(Libc.FCNTL, fd, SET_FLAGS, FileFlags.APPEND);
    try {
      for (int done = 0; done < data.length; ) {
        done +=
            (int)
                HostCalls.call(
                    Libc.WRITE,
                    fd,
                    Arrays.copyOfRange(data, done, data.length),
                    data.length - done);
      }
      return HostCalls.call(Libc.LSEEK, fd, 0, SEEK_CURRENT) - data.length;
    } finally {
      HostCalls.call(Libc.FCNTL, fd, SET_FLAGS, 0);
    }
  }

  private DiskResult written(RankDescriptors caller, int handle, Piece range, boolean appends) {
    Descriptor descriptor = caller.descriptor(handle);
    HostFile file = descriptor.file;
    file.changed(caller.node, HostCalls.stat(descriptor.fd));
    file.writers.add(caller.node);
    if (file.id.area() != Area.LOCAL
        && !descriptor.mode.direct()
        && !descriptor.mode.coherent()
        && range.length() <= job.llio.cachedWriteBytes()) {
      file.cachedWrites = file.cachedWrites == null ? new CachedWrites() : file.cachedWrites;
      file.cachedWrites.add(caller.node, range);
    }
    return DiskResult.of(range.offset())
        .timedAs(new FileCall.Write(handle, range, appends, file.seenFrom(caller.node)));
  }

  /**
   * Accounts for a write through a mapping. The old bytes are gone, so the write cannot be undone.
   */
  DiskResult writeMapped(RankDescriptors caller, DiskCall call) {
    HostFile file = refreshed(caller, call, true).file;
    file.changedByOthers = true;
    long offset = call.number(0);
    return written(
        caller,
        call.handle(),
        range(offset, Math.clamp(file.size() - offset, 0, call.number(1))),
        false);
  }

  DiskResult writeBlock(RankDescriptors caller, DiskCall call) {
    Descriptor descriptor = caller.descriptor(call.handle());
    int fd = job.fd(descriptor);
    long offset = call.number(0);
    byte[] data = call.data();
    if (call.operation() == DiskCall.Operation.MERGE_BLOCK) {
      merge(fd, offset, data);
    } else if (call.number(1) != 0) {
      descriptor.file.changedByOthers |= append(fd, data) != offset;
    } else if (Arrays.equals(data, 0, data.length, ZEROS, 0, data.length)) {
      writeZeros(fd, new Piece(offset, data.length), HostCalls.stat(fd).size());
    } else {
      HostCalls.write(fd, offset, data);
    }
    descriptor.file.stamp = HostCalls.stat(fd).stamp();
    return DiskResult.of(0);
  }

  /** Writes only the bytes that have changed, since other ranks may own those between them. */
  private static void merge(int fd, long offset, byte[] newAndOld) {
    int length = newAndOld.length / 2;
    byte[] block = HostCalls.read(fd, offset, length);
    for (int at = 0; at < block.length; at++) {
      block[at] = newAndOld[at] == newAndOld[length + at] ? block[at] : newAndOld[at];
    }
    HostCalls.write(fd, offset, block);
  }

  /** Completes a sync. The node's client has already waited for FEFS. */
  DiskResult sync(Descriptor descriptor, int node) {
    if (descriptor.hasData && !descriptor.file.id.area().isTemporary()) {
      descriptor.hasData = false;
      HostCalls.call(Libc.FDATASYNC, job.fd(descriptor));
    }
    markFlushed(descriptor.file, node);
    markWrittenBack(job, descriptor.file, node);
    return DiskResult.of(0);
  }

  /** Records that a node has sent all its cached writes. */
  static void markFlushed(HostFile file, int node) {
    if (file.cachedWrites != null) {
      file.cachedWrites.flush(node);
    }
  }

  /** Records that all of a node's writes have reached FEFS. */
  static void markWrittenBack(JobDisk job, HostFile file, int node) {
    file.writers.remove(node);
    if (file.writers.isEmpty()) {
      job.undoFiles.forget(file);
    }
  }

  DiskResult truncate(RankDescriptors caller, DiskCall call, long size) {
    Descriptor descriptor = refreshed(caller, call, true);
    HostFile file = descriptor.file;
    long oldSize = file.size();
    job.queue.transfers.requireNoOverlap(file, LongTransfers.from(range(size, 0).offset()), true);
    job.quota.resize(file, size);
    HostCalls.call(Libc.FTRUNCATE, descriptor.fd, size);
    file.changed(caller.node, HostCalls.stat(descriptor.fd));
    job.undoFiles.truncate(file);
    return DiskResult.of(0)
        .timedAs(new FileCall.Resize(call.handle(), oldSize, file.seenFrom(caller.node)));
  }

  /**
   * Handles {@code fallocate}. The space counts against the quota, but is not allocated on the
   * host.
   */
  DiskResult allocate(RankDescriptors caller, DiskCall call) {
    Descriptor descriptor = refreshed(caller, call, true);
    HostFile file = descriptor.file;
    long mode = call.number(0);
    Piece range = range(call.number(1), call.number(2));
    if ((mode & ~(KEEP_SIZE | PUNCH_HOLE | ZERO_RANGE)) != 0) {
      throw new DiskFault(NOT_SUPPORTED, "");
    } else if ((mode & (PUNCH_HOLE | ZERO_RANGE)) != 0) {
      job.queue.transfers.requireNoOverlap(file, range, true);
      HostCalls.zero(descriptor.fd, range);
      file.changed(caller.node, HostCalls.stat(descriptor.fd));
    }
    return truncate(caller, call, Math.max(file.size(), (mode & KEEP_SIZE) != 0 ? 0 : range.end()));
  }
}
