package org.fujizuka.bridge.posix;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.fujizuka.bridge.process.Memory;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.StorageException;
import org.fujizuka.mpi.internal.RankServices;
import org.fujizuka.protocol.Notice;
import org.jspecify.annotations.Nullable;

/**
 * A process's calls on the names of files. As a system call, each gives a negative error number if
 * it fails.
 */
public final class Posix {
  /** The answer to a path that the process is to take to the host. {@code files.h} has the same. */
  public static final long ON_HOST = -4096;

  private static final int AT_CURRENT = -100;
  private static final int PATH_BYTES = 4096;
  private static final int FAULT = 14;
  private static final Map<String, Integer> ERRNO =
      Map.ofEntries(
          Map.entry("ENOENT", 2),
          Map.entry("EIO", 5),
          Map.entry("EBADF", 9),
          Map.entry("EAGAIN", 11),
          Map.entry("EACCES", 13),
          Map.entry("EBUSY", 16),
          Map.entry("EEXIST", 17),
          Map.entry("EXDEV", 18),
          Map.entry("ENOTDIR", 20),
          Map.entry("EISDIR", 21),
          Map.entry("EINVAL", 22),
          Map.entry("EMFILE", 24),
          Map.entry("ENOSPC", 28),
          Map.entry("ENOTEMPTY", 39));

  public final Paths paths;
  public final Console console;
  final RankServices services;
  final Memory memory;
  private final Int2ObjectMap<Descriptor> open = new Int2ObjectOpenHashMap<>(0);
  private @Nullable String lastLimit;

  public Posix(RankServices services, Memory memory, Console console, Paths paths) {
    this.services = services;
    this.memory = memory;
    this.console = console;
    this.paths = paths;
  }

  static StorageException failure(String error) {
    return new StorageException(error, error);
  }

  /**
   * A limit that the program may not have met at home is worth a word, whatever it makes of the
   * error.
   */
  public long attempt(LongSupplier call) {
    try {
      return call.getAsLong();
    } catch (StorageException failed) {
      if (failed.error().matches("ENOSPC|EMFILE|EBUSY")) {
        lastLimit = failed.getMessage();
        services.notice(Notice.Kind.FILE_LIMIT, String.valueOf(failed.getMessage()));
      }
      return -requireNonNull(ERRNO.get(failed.error()));
    } catch (MpiException outsideMemory) {
      return -FAULT;
    }
  }

  public Optional<String> lastLimit() {
    return Optional.ofNullable(lastLimit);
  }

  public Descriptor descriptor(int fd) {
    Descriptor descriptor = open.get(fd);
    if (descriptor == null) {
      throw failure("EBADF");
    }
    return descriptor;
  }

  /** An empty path stands for the descriptor's own. */
  public Path resolve(int at, String path) {
    if (path.isEmpty() && at == AT_CURRENT) {
      throw failure("ENOENT");
    }
    return at == AT_CURRENT || path.startsWith("/")
        ? paths.resolve(path)
        : descriptor(at).path.resolve(path).normalize();
  }

  /** The bytes of a file, or -1 for a directory. */
  long sizeOf(Path path) {
    try {
      return services.storage().size(path.toString());
    } catch (StorageException failed) {
      if (failed.error().equals("EISDIR")) {
        return -1;
      }
      throw failed;
    }
  }

  public long open(Path path, int wishes, int fd) {
    open.put(fd, Descriptor.open(this, path, wishes));
    return 0;
  }

  public long close(int fd) {
    Descriptor descriptor = descriptor(fd);
    open.remove(fd);
    descriptor.release();
    return 0;
  }

  /** Returns whether a standard stream now goes to a file. */
  public boolean duplicate(int fd, int copy) {
    if (copy == 1 || copy == 2) {
      console.redirect(copy == 2, open.get(fd));
      return open.containsKey(fd);
    } else if (open.containsKey(fd)) {
      open.put(copy, descriptor(fd).share());
    }
    return false;
  }

  /**
   * Writes the size, and a number that stands for the file. {@code fd} is negative if it is asked
   * for by name.
   */
  public long stat(Path path, int fd, long facts) {
    long number =
        path.toString()
            .chars()
            .asLongStream()
            .reduce(0, (hash, letter) -> HashCommon.mix(hash + letter));
    memory.putNumbers(facts, Long.BYTES, fd < 0 ? sizeOf(path) : descriptor(fd).size(), number);
    return 0;
  }

  public long unlink(Path path, boolean directory) {
    if (directory) {
      services.storage().removeDirectory(path.toString());
    } else {
      services.storage().delete(path.toString());
    }
    return 0;
  }

  public long makeDirectory(Path path) {
    services.storage().makeDirectory(path.toString());
    return 0;
  }

  public long rename(Path from, Path to) {
    if (paths.isModelled(from) != paths.isModelled(to)) {
      throw failure("EXDEV");
    } else if (!paths.isModelled(from)) {
      return ON_HOST;
    }
    try {
      services.storage().rename(from.toString(), to.toString());
    } catch (StorageException failed) {
      if (failed.error().equals("EISDIR") && sizeOf(from) < 0) {
        services.notice(
            Notice.Kind.FILE_FEATURE,
            "the renaming of a directory is not modelled, and failed. Rename it in the job"
                + " script.");
      }
      throw failed;
    }
    return 0;
  }

  /** Only a listing finds a group's directory, which a job can use without making it. */
  void requireDirectory(Path path) {
    if (!services.storage().exists(path.toString())) {
      services.storage().list(path.toString());
    } else if (sizeOf(path) >= 0) {
      throw failure("ENOTDIR");
    }
  }

  public long changeDirectory(Path path) {
    if (paths.isModelled(path)) {
      requireDirectory(path);
    } else if (!Files.isDirectory(path)) {
      throw failure(Files.exists(path) ? "ENOTDIR" : "ENOENT");
    }
    paths.enter(path);
    return 0;
  }

  /** Writes a path into a buffer of {@code PATH_MAX} bytes. */
  public long tell(Path path, long address) {
    if (path.toString().getBytes(UTF_8).length >= PATH_BYTES) {
      throw failure("EINVAL");
    }
    memory.putText(address, path.toString());
    return 0;
  }
}
