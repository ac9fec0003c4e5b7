package org.fujizuka.bridge.handles;

import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Group;
import org.fujizuka.mpi.MpiFile;

/** What an {@code MPI_File} stands for. */
public final class FileObject extends MpiObject {
  public final MpiFile file;
  public final String path;
  public final int mode;
  public final Comm comm;
  public final Group group;

  // The arguments of the last MPI_File_set_view.
  public long displacement;
  public TypeObject element;
  public TypeObject layout;

  public boolean atomic;

  /** A file starts with a view of bytes, so the caller passes {@code MPI_BYTE}. */
  public FileObject(MpiFile file, String path, int mode, Comm comm, TypeObject bytes) {
    this.file = file;
    this.path = path;
    this.mode = mode;
    this.comm = comm;
    group = comm.group();
    element = bytes;
    layout = bytes;
  }

  /** Returns the end of the file, in elements of the view. */
  public long end() {
    long bytes = Math.max(0, file.size() - displacement);
    long extent = Math.max(1, layout.map.extent());
    long[] seen = {bytes / extent * layout.map.size()};
    layout.map.forEachRun(
        0, 1, (offset, length) -> seen[0] += Math.clamp(bytes % extent - offset, 0, length));
    return seen[0] / element.map.size();
  }
}
