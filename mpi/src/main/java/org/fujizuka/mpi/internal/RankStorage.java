package org.fujizuka.mpi.internal;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.fujizuka.mpi.FileMode;
import org.fujizuka.mpi.OpenFile;
import org.fujizuka.mpi.Storage;
import org.fujizuka.mpi.StorageException;
import org.fujizuka.protocol.FileCall;
import org.fujizuka.protocol.FileFault;
import org.fujizuka.protocol.FileResult;
import org.fujizuka.protocol.MetaOperation;
import org.jspecify.annotations.Nullable;

/** A rank's file calls. It waits in each until its node's LLIO client answers. */
final class RankStorage implements Storage {
  private final MpiProcess process;
  private final Set<RankFile> open = new LinkedHashSet<>(2);
  private @Nullable FileResult result;

  RankStorage(MpiProcess process) {
    this.process = process;
  }

  void resume(FileResult answer) {
    result = answer;
  }

  private FileResult attempt(String name, FileCall call) {
    process.requireOwner(name);
    result = null;
    process.waits().awaitFile(name, call, () -> result != null);
    FileResult answer = requireNonNull(result);
    result = null;
    return answer;
  }

  FileResult call(String name, String path, FileCall call) {
    return checked(name, path, attempt(name, call));
  }

  private static FileResult checked(String name, String path, FileResult answer) {
    if (answer.fault() != null) {
      throw new StorageException(
          answer.fault().name(),
          name + " " + path + " (" + answer.fault() + "): " + answer.texts().getFirst());
    }
    return answer;
  }

  @Override
  public OpenFile open(String path, FileMode... modes) {
    return open(path, Set.copyOf(List.of(modes)), false);
  }

  RankFile open(String path, Set<FileMode> modes, boolean coherent) {
    boolean writes = modes.stream().anyMatch(mode -> mode != FileMode.DIRECT);
    FileCall.Open call =
        new FileCall.Open(
            requireNonNull(path, "the path is null"),
            writes,
            modes.contains(FileMode.CREATE),
            modes.contains(FileMode.CREATE_NEW),
            modes.contains(FileMode.TRUNCATE),
            modes.contains(FileMode.DIRECT),
            coherent);
    RankFile file =
        new RankFile(
            this,
            path,
            (int) call("open", path, call).value(),
            writes,
            modes.contains(FileMode.APPEND));
    open.add(file);
    return file;
  }

  /** Returns false if it had been closed. */
  boolean forget(RankFile file) {
    process.requireOwner("close");
    return open.remove(file);
  }

  boolean isOpen(RankFile file) {
    return open.contains(file);
  }

  void closeAll() {
    List.copyOf(open).forEach(RankFile::close);
  }

  private static FileCall onPath(MetaOperation operation, String path) {
    return new FileCall.OnPath(operation, requireNonNull(path, "the path is null"), "");
  }

  @Override
  public boolean exists(String path) {
    FileResult answer = attempt("stat", onPath(MetaOperation.STAT, path));
    return answer.fault() != FileFault.ENOENT && checked("stat", path, answer).fault() == null;
  }

  @Override
  public long size(String path) {
    long size = call("stat", path, onPath(MetaOperation.STAT, path)).value();
    if (size == FileResult.DIRECTORY) {
      throw new StorageException(
          FileFault.EISDIR.name(),
          "stat " + path + " (EISDIR): a directory has no size. Name a file");
    }
    return size;
  }

  @Override
  public void delete(String path) {
    call("delete", path, onPath(MetaOperation.UNLINK, path));
  }

  @Override
  public void rename(String from, String to) {
    call(
        "rename",
        from + " to " + to,
        new FileCall.OnPath(
            MetaOperation.RENAME,
            requireNonNull(from, "the path is null"),
            requireNonNull(to, "the path is null")));
  }

  @Override
  public void makeDirectory(String path) {
    call("mkdir", path, onPath(MetaOperation.MKDIR, path));
  }

  @Override
  public void removeDirectory(String path) {
    call("rmdir", path, onPath(MetaOperation.RMDIR, path));
  }

  @Override
  public List<String> list(String path) {
    return call("list", path, onPath(MetaOperation.READDIR, path)).texts();
  }
}
