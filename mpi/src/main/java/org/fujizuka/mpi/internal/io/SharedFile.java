package org.fujizuka.mpi.internal.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.fujizuka.config.storage.StorageCosts;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Datatype;
import org.fujizuka.mpi.FileMode;
import org.fujizuka.mpi.MpiException;
import org.fujizuka.mpi.MpiFile;
import org.fujizuka.mpi.Op;
import org.fujizuka.mpi.StorageException;
import org.fujizuka.mpi.internal.collective.call.Agreement;
import org.fujizuka.mpi.internal.collective.call.Invocation;
import org.fujizuka.mpi.internal.data.Packing;
import org.fujizuka.mpi.internal.pointtopoint.CommState;
import org.jspecify.annotations.Nullable;

/**
 * MPI-IO at one rank. It bypasses the node's cache, so that other ranks see a write once it has
 * returned.
 */
public final class SharedFile implements MpiFile {
  private static final FileView BYTES = new FileView(0, Datatype.BYTE, Datatype.BYTE);

  private final Comm comm;
  private final RankFile file;
  private FileView view = BYTES;
  private long position;
  private boolean closed;

  private SharedFile(Comm comm, RankFile file) {
    this.comm = comm;
    this.file = file;
  }

  /** Rank 0 goes first, since it alone makes or empties the file. */
  public static MpiFile open(
      Supplier<Comm> duplicate, RankStorage storage, String path, Set<FileMode> modes) {
    if (modes.contains(FileMode.APPEND)) {
      throw new MpiException(
          "MPI_File_open: FileMode.APPEND is not for MPI-IO (MPI_ERR_AMODE). Seek to the file's"
              + " size instead");
    }
    Comm comm = duplicate.get();

    Set<FileMode> later =
        modes.stream()
            .map(
                mode ->
                    switch (mode) {
                      case CREATE_NEW -> FileMode.CREATE;
                      case TRUNCATE -> FileMode.WRITE;
                      default -> mode;
                    })
            .collect(Collectors.toSet());
    List<RankFile> opened = new ArrayList<>(1);
    try {
      runAndAgree(comm, comm.rank() == 0, () -> opened.add(storage.open(path, modes, true)));
      runAndAgree(comm, comm.rank() != 0, () -> opened.add(storage.open(path, later, true)));
    } catch (StorageException failed) {
      opened.forEach(RankFile::close);
      comm.free();
      throw failed;
    }
    return new SharedFile(comm, opened.getFirst());
  }

  /**
   * Runs a step on the ranks that take part. All ranks wait for it, and all throw if it fails on
   * one.
   */
  private static void runAndAgree(Comm comm, boolean takesPart, Runnable step) {
    StorageException fault = null;
    try {
      if (takesPart) {
        step.run();
      }
    } catch (StorageException failed) {
      fault = failed;
    }
    agree(comm, fault);
  }

  /** If any rank has an error, throws that of the lowest such rank on every rank. */
  static void agree(Comm comm, @Nullable StorageException fault) {
    int[] first = {fault == null ? comm.size() : comm.rank()};
    comm.allreduce(Buffer.IN_PLACE, Buffer.of(first), Op.MIN);
    if (first[0] < comm.size()) {
      byte[] text =
          fault == null ? new byte[0] : (fault.error() + " " + fault.getMessage()).getBytes(UTF_8);
      int[] length = {text.length};
      comm.bcast(Buffer.of(length), first[0]);
      text = Arrays.copyOf(text, length[0]);
      comm.bcast(Buffer.of(text), first[0]);
      String[] parts = new String(text, UTF_8).split(" ", 2);
      throw new StorageException(parts[0], parts[1]);
    }
  }

  @Override
  public void setView(long displacementBytes, Datatype element, Datatype layout) {
    view = new FileView(displacementBytes, element, layout);
    position = 0;
    synchronise("MPI_File_set_view");
  }

  private long access(long offset, Buffer buffer, boolean write, boolean collective) {
    file.require(write ? "write" : "read", write, 0);
    // An aggregator sends whole ranges, also past the file's end.
    boolean inPlace = Packing.isDense(Packing.required(buffer)) && (write || !collective);
    Buffer packed =
        inPlace
            ? buffer
            : write
                ? Packing.packed(buffer)
                : Packing.allocate(buffer.bytes(), Packing.hasContents(buffer));
    FileAccess own = new FileAccess(view.ranges(offset, buffer.bytes()), packed);
    if (collective) {
      synchronise(write ? "MPI_File_write_all" : "MPI_File_read_all");
    }
    StorageCosts.Collective costs =
        CommState.of(comm).process().launch().machine().storage().collective();
    long bytes =
        collective
            ? new TwoPhase(comm, file, write, costs).run(own)
            : own.bytesBefore(FileAccess.perform(List.of(own), file, write, costs));
    if (!write && !inPlace) {
      Packing.copy(packed.slice(0, bytes), buffer);
    }
    return bytes;
  }

  /**
   * Synchronises under the file call's name, so that a deadlock report shows that name and not one
   * of the collectives that follow.
   */
  private void synchronise(String call) {
    Agreement.allHold(Invocation.next(CommState.of(comm), call), true);
  }

  private long advance(long bytes) {
    position += bytes / view.elementBytes;
    return bytes;
  }

  @Override
  public long read(Buffer buffer) {
    return advance(readAt(position, buffer));
  }

  @Override
  public long readAt(long offset, Buffer buffer) {
    return access(offset, buffer, false, false);
  }

  @Override
  public long readAll(Buffer buffer) {
    return advance(readAtAll(position, buffer));
  }

  @Override
  public long readAtAll(long offset, Buffer buffer) {
    return access(offset, buffer, false, true);
  }

  @Override
  public void write(Buffer buffer) {
    advance(access(position, buffer, true, false));
  }

  @Override
  public void writeAt(long offset, Buffer buffer) {
    access(offset, buffer, true, false);
  }

  @Override
  public void writeAll(Buffer buffer) {
    advance(access(position, buffer, true, true));
  }

  @Override
  public void writeAtAll(long offset, Buffer buffer) {
    access(offset, buffer, true, true);
  }

  @Override
  public long position() {
    return position;
  }

  @Override
  public void seek(long offset) {
    file.require("seek", false, offset);
    position = offset;
  }

  @Override
  public long size() {
    return file.size();
  }

  @Override
  public void setSize(long bytes) {
    synchronise("MPI_File_set_size");
    runAndAgree(comm, comm.rank() == 0, () -> file.truncate(bytes));
    // Every node learns of the new size.
    file.size();
  }

  @Override
  public void sync() {
    synchronise("MPI_File_sync");
    runAndAgree(comm, true, file::sync);
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      synchronise("MPI_File_close");
      runAndAgree(comm, true, file::close);
      comm.free();
    }
  }
}
