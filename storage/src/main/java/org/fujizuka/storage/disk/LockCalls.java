package org.fujizuka.storage.disk;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.fujizuka.protocol.disk.DiskCall;
import org.fujizuka.protocol.disk.DiskResult;
import org.fujizuka.protocol.disk.FileFlags;
import org.fujizuka.protocol.storage.FileCall;
import org.fujizuka.protocol.storage.MetaOperation;
import org.fujizuka.storage.posix.Errno;
import org.fujizuka.storage.posix.Libc;

/** Takes and releases the host kernel's file locks. No call blocks: a waiting rank polls. */
final class LockCalls {
  // The commands of fcntl. Those from TEST_OWN on are for a lock that an open file owns.
  private static final int TEST = 5;
  private static final int TEST_OWN = 36;
  private static final int SET_OWN = 37;

  private static final int RANGE_BYTES = 32;
  private static final int WRITE_LOCK = 1;

  private final JobDisk job;

  LockCalls(JobDisk job) {
    this.job = job;
  }

  DiskResult lock(RankDescriptors caller, DiskCall call) {
    Descriptor descriptor = caller.descriptor(call.handle());
    if (descriptor.common != null) {
      throw new DiskFault(Errno.EBUSY);
    }
    int fd = job.queue.descriptors.pin(descriptor, job.files);
    descriptor.file.observe(HostCalls.stat(fd));
    DataCalls.markFlushed(descriptor.file, caller.node);
    DiskResult result;
    try {
      result =
          call.operation() == DiskCall.Operation.LOCK_FILE
              ? DiskResult.of(
                  HostCalls.call(Libc.FLOCK, fd, call.number(0) | FileFlags.LOCK_NON_BLOCKING))
              : lockRange(caller, call, descriptor);
    } catch (DiskFault fault) {
      result = JobDisk.failure(fault);
    }
    return result.timedAs(
        call.releasesLock() || !descriptor.isTimed()
            ? null
            : new FileCall.OnFile(
                call.handle(), MetaOperation.LOCK, descriptor.seenFrom(caller.node)));
  }

  private static DiskResult lockRange(
      RankDescriptors caller, DiskCall call, Descriptor descriptor) {
    long command = call.number(0);
    boolean tests = command == TEST || command == TEST_OWN;
    if (!tests && !call.releasesLock()) {
      descriptor.require(call.number(1) == WRITE_LOCK);
    }
    byte[] range =
        ByteBuffer.allocate(RANGE_BYTES)
            .order(ByteOrder.nativeOrder())
            .putShort(0, (short) call.number(1))
            .putLong(Long.BYTES, call.number(2))
            .putLong(2 * Long.BYTES, call.number(3))
            .array();
    int fd =
        command >= TEST_OWN
            ? descriptor.fd
            : caller.lockHolders.computeIfAbsent(descriptor.file, _ -> holderFor(descriptor));
    HostCalls.call(Libc.FCNTL, fd, tests ? TEST_OWN : SET_OWN, range);
    return DiskResult.of(range);
  }

  /** Opens a descriptor to own one rank's POSIX locks, since all ranks share this process. */
  private static int holderFor(Descriptor descriptor) {
    try {
      return HostCalls.open(HostCalls.pathOf(descriptor.fd), FileFlags.READ_WRITE, 0);
    } catch (DiskFault notAllowed) {
      return HostCalls.open(
          HostCalls.pathOf(descriptor.fd), descriptor.flags & FileFlags.ACCESS_MASK, 0);
    }
  }
}
