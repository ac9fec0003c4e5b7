package org.fujizuka.storage.disk;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.fujizuka.config.input.ByteText;
import org.fujizuka.config.storage.Area;
import org.fujizuka.protocol.disk.DiskCall;
import org.fujizuka.protocol.disk.DiskResult;
import org.fujizuka.protocol.disk.FileFlags;
import org.fujizuka.protocol.storage.Attributes;
import org.fujizuka.protocol.storage.FileCall;
import org.fujizuka.protocol.storage.MetaOperation;
import org.fujizuka.storage.file.AreaPath;
import org.fujizuka.storage.posix.DirectoryEntry;
import org.fujizuka.storage.posix.Errno;
import org.fujizuka.storage.posix.FileStat;
import org.fujizuka.storage.posix.Libc;
import org.jspecify.annotations.Nullable;

/** The calls on a job's file names, and on the attributes of files. */
final class NameCalls {
  private static final Pattern DOTS = Pattern.compile("(?s)(.*/)?\\.\\.?/*");
  private static final int EXCHANGE = 2;
  private static final int EFFECTIVE_ACCESS = 0x200;
  private static final int SPACE_BYTES = 120;
  private static final int SPACE_BLOCK_BYTES = 4096;

  /** A call in progress, with its path on the host and the file that it has deleted, if any. */
  private static final class Call {
    final RankDescriptors caller;
    final DiskCall given;
    final String path;
    final AreaPath place;
    int names;
    @Nullable Attributes freed;

    Call(RankDescriptors caller, DiskCall given, String path, AreaPath place) {
      this.caller = caller;
      this.given = given;
      this.path = path;
      this.place = place;
    }
  }

  private final JobDisk job;

  NameCalls(JobDisk job) {
    this.job = job;
  }

  static DiskResult failure(DiskFault fault, AreaPath place) {
    return fault.is(Errno.ENOENT) && place.area() == Area.LOCAL
        ? DiskResult.failing(
            fault.error,
            "no such file or directory on this node. Each node has a /local of its own")
        : JobDisk.failure(fault);
  }

  DiskResult execute(RankDescriptors caller, DiskCall given) {
    if (given.path().isEmpty() && given.handle() != DiskCall.CURRENT) {
      return onOpenFile(caller, given, caller.descriptor(given.handle()));
    }
    String path = resolve(caller, given);
    if (PathWalk.isOfProcess(path)) {
      return DiskResult.failing(DiskResult.ON_HOST, path);
    }
    // The kernel has rules of its own for these endings.
    String ending =
        DOTS.matcher(given.path()).matches() ? "/." : given.path().endsWith("/") ? "/" : "";
    Call call = new Call(caller, given, path, job.tree.areaPathOf(path));
    DiskResult result;
    try {
      result = apply(call, path + ending);
    } catch (DiskFault fault) {
      result = failure(fault, call.place);
    }
    // A process knows its own working directory.
    return result.timedAs(
        given.operation() == DiskCall.Operation.RESOLVE && given.path().equals(".")
            ? null
            : timed(call));
  }

  private String resolve(RankDescriptors caller, DiskCall call) {
    boolean asDirectory =
        call.operation() == DiskCall.Operation.CHDIR || call.operation() == DiskCall.Operation.LIST;
    boolean follows =
        switch (call.operation()) {
          case STAT, ACCESS, SET_MODE, SET_OWNER, SET_TIMES ->
              (call.number(0) & FileFlags.AT_NO_FOLLOW) == 0 || call.path().endsWith("/");
          case LINK -> (call.number(0) & FileFlags.AT_FOLLOW) != 0;
          case UNLINK, MKDIR, RMDIR, RENAME, SYMLINK, READLINK -> false;
          default -> true;
        };
    return job.resolve(
        caller,
        call.handle(),
        asDirectory && !call.path().isEmpty() ? call.path() + "/." : call.path(),
        follows,
        asDirectory
            || call.operation() == DiskCall.Operation.MKDIR
            || call.operation() == DiskCall.Operation.SYMLINK);
  }

  private static FileCall timed(Call call) {
    MetaOperation operation =
        switch (call.given.operation()) {
          case UNLINK -> MetaOperation.UNLINK;
          case MKDIR -> MetaOperation.MKDIR;
          case RMDIR -> MetaOperation.RMDIR;
          case LIST -> MetaOperation.READDIR;
          case RENAME -> MetaOperation.RENAME;
          case LINK, SYMLINK -> MetaOperation.LINK;
          case SET_MODE, SET_OWNER, SET_TIMES -> MetaOperation.SETATTR;
          case SPACE -> MetaOperation.STATFS;
          default -> MetaOperation.STAT;
        };
    return new FileCall.OnPath(
        operation, call.place.area(), call.place.path(), call.names, call.freed);
  }

  private DiskResult onOpenFile(RankDescriptors caller, DiskCall given, Descriptor descriptor) {
    HostFile file = descriptor.file;
    int fd = job.fd(descriptor);
    Call call = new Call(caller, given, file.path, job.tree.areaPathOf(file.path));
    if (given.operation() != DiskCall.Operation.STAT) {
      return apply(call, HostCalls.pathOf(fd)).timedAs(timed(call));
    }
    FileStat stat = HostCalls.stat(fd);
    file.observe(stat);
    return DiskResult.of(stat.bytes())
        .timedAs(
            descriptor.isTimed()
                ? new FileCall.OnFile(
                    given.handle(), MetaOperation.GETATTR, descriptor.seenFrom(caller.node))
                : timed(call));
  }

  /**
   * Makes the system call. Links in {@code path} are resolved already, except the {@code /proc}
   * link that names an open file.
   */
  private DiskResult apply(Call call, String path) {
    DiskCall given = call.given;
    int flags = given.path().isEmpty() ? 0 : FileFlags.AT_NO_FOLLOW;
    switch (given.operation()) {
      case STAT -> {
        return DiskResult.of(HostCalls.stat(path).bytes());
      }
      case SPACE -> {
        return DiskResult.of(space(call, path));
      }
      case LIST -> {
        List<DirectoryEntry> entries = HostCalls.list(path);
        call.names = (int) entries.stream().filter(DirectoryEntry::isChild).count();
        return DiskResult.of(DirectoryEntry.pack(entries));
      }
      case READLINK -> {
        byte[] text = new byte[HostCalls.PATH_BYTES];
        return DiskResult.of(
            Arrays.copyOf(text, (int) HostCalls.call(Libc.READLINK, path, text, text.length)));
      }
      case CHDIR, RESOLVE -> {
        boolean enters = given.operation() == DiskCall.Operation.CHDIR;
        HostCalls.call(Libc.FACCESSAT, HostCalls.AT_FDCWD, enters ? path + "/." : path, 0, 0);
        if (enters) {
          call.caller.changeDirectory(call.path);
        }
        return DiskResult.of(ByteText.bytes(job.tree.toSite(call.path)));
      }
      case ACCESS ->
          HostCalls.call(
              Libc.FACCESSAT,
              HostCalls.AT_FDCWD,
              path,
              given.number(1),
              given.number(0) & (EFFECTIVE_ACCESS | flags));
      case SET_MODE -> HostCalls.call(Libc.CHMOD, path, given.number(1));
      case SET_OWNER ->
          HostCalls.call(
              Libc.FCHOWNAT, HostCalls.AT_FDCWD, path, given.number(1), given.number(2), flags);
      case SET_TIMES -> setTimes(call, path, flags);
      default -> changeName(call, path);
    }
    return DiskResult.of(0);
  }

  private byte[] space(Call call, String path) {
    byte[] space = new byte[SPACE_BYTES];
    HostCalls.call(Libc.STATFS, path, space);
    Area area = call.place.area();
    if (area.isTemporary()) {
      long all = job.quota.capacity(area);
      long free = Math.max(0, all - job.quota.usage(area, job.tree.nodeOf(call.path)));
      LongBuffer fields = ByteBuffer.wrap(space).order(ByteOrder.nativeOrder()).asLongBuffer();
      fields.put(1, SPACE_BLOCK_BYTES).put(9, SPACE_BLOCK_BYTES).put(2, all / SPACE_BLOCK_BYTES);
      fields.put(3, free / SPACE_BLOCK_BYTES).put(4, free / SPACE_BLOCK_BYTES);
    }
    return space;
  }

  private void setTimes(Call call, String path, int flags) {
    ByteBuffer times = ByteBuffer.allocate(4 * Long.BYTES).order(ByteOrder.nativeOrder());
    times.asLongBuffer().put(call.given.numbers(), 1, 4);
    FileStat before = HostCalls.statOrNull(call.path);
    HostFile file = before == null ? null : job.files.known(before);
    HostCalls.call(Libc.UTIMENSAT, HostCalls.AT_FDCWD, path, times.array(), flags);
    if (file != null && file.stamp.equals(requireNonNull(before).stamp())) {
      file.stamp = HostCalls.stat(call.path).stamp();
    }
  }

  private void changeName(Call call, String path) {
    switch (call.given.operation()) {
      case MKDIR -> {
        HostCalls.call(Libc.MKDIR, path, call.given.number(0));
        Umask.undo(path, (int) call.given.number(0), HostCalls.stat(path));
        job.countEntries(call.place, 1);
      }
      case SYMLINK -> {
        HostCalls.call(Libc.SYMLINK, call.given.other(), path);
        job.countEntries(call.place, 1);
      }
      case RMDIR -> {
        requireBelowRoot(call.place);
        HostCalls.call(Libc.RMDIR, path);
        job.countEntries(call.place, -1);
      }
      case UNLINK -> {
        job.requireChangeable(call.place);
        removeName(call, call.path, () -> HostCalls.call(Libc.UNLINK, path));
        job.countEntries(call.place, -1);
      }
      default -> addName(call, path);
    }
  }

  private static void requireBelowRoot(AreaPath place) {
    if (place.path().isEmpty() && place.area() != Area.CACHE) {
      throw new DiskFault(Errno.EACCES);
    }
  }

  /** Renames a file, or makes a hard link. */
  private void addName(Call call, String path) {
    DiskCall given = call.given;
    String to = job.resolve(call.caller, given.otherHandle(), given.other(), false, true);
    AreaPath place = job.tree.areaPathOf(to);
    if (place.area() != call.place.area()) {
      throw new DiskFault(Errno.EXDEV);
    } else if (given.operation() == DiskCall.Operation.LINK) {
      int flags = given.path().isEmpty() ? FileFlags.AT_FOLLOW : 0;
      HostCalls.call(Libc.LINKAT, HostCalls.AT_FDCWD, path, HostCalls.AT_FDCWD, to, flags);
      job.countEntries(place, 1);
      return;
    }
    requireBelowRoot(call.place);
    job.requireChangeable(call.place);
    job.requireChangeable(place);
    boolean swaps = (given.number(0) & EXCHANGE) != 0;
    removeName(
        call,
        to,
        () ->
            HostCalls.call(
                Libc.RENAMEAT2,
                HostCalls.AT_FDCWD,
                path,
                HostCalls.AT_FDCWD,
                given.other().endsWith("/") ? to + "/" : to,
                given.number(0)));
    updatePaths(call.path, to, swaps);
    job.countEntries(call.place, -1);
    job.countEntries(place, 1);
  }

  /** Runs a call that may remove a file's last name, and frees the file if nobody has it open. */
  private void removeName(Call call, String path, Runnable removal) {
    FileStat stat = HostCalls.statOrNull(path);
    if (stat == null || !stat.isRegular() || stat.links() > 1) {
      removal.run();
      return;
    }
    HostFile file = job.files.existing(path, stat);
    file.descriptors.forEach(descriptor -> job.queue.descriptors.pin(descriptor, job.files));
    removal.run();
    boolean stays =
        call.given.operation() == DiskCall.Operation.RENAME
            && (path.equals(call.path) || (call.given.number(0) & EXCHANGE) != 0);
    if (!stays && file.descriptors.isEmpty()) {
      call.freed = job.free(file);
    } else if (!stays) {
      job.quota.addUnlinked(file);
    }
  }

  /** Updates the remembered paths of files and working directories after a rename. */
  private void updatePaths(String from, String to, boolean swaps) {
    UnaryOperator<String> renamed =
        path ->
            HostTree.isWithin(path, from)
                ? to + path.substring(from.length())
                : swaps && HostTree.isWithin(path, to) ? from + path.substring(to.length()) : path;
    FileStat moved = HostCalls.stat(to);
    if (moved.isDirectory() || swaps) {
      job.files.rename(renamed);
      job.launches.stream()
          .flatMap(launch -> launch.callers().stream())
          .forEach(caller -> caller.directory = renamed.apply(caller.directory));
    } else {
      Optional.ofNullable(job.files.known(moved)).ifPresent(file -> file.path = to);
    }
  }
}
