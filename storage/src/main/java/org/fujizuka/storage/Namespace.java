package org.fujizuka.storage;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.fujizuka.config.Area;
import org.fujizuka.protocol.Attributes;
import org.fujizuka.protocol.FileFault;
import org.fujizuka.protocol.FileId;
import org.fujizuka.protocol.FileResult;
import org.fujizuka.protocol.HostAnswer;
import org.fujizuka.protocol.HostQuestion;
import org.fujizuka.protocol.MetaOperation;
import org.fujizuka.protocol.Remains;
import org.fujizuka.protocol.Remains.Kind;
import org.fujizuka.protocol.StorageMessage.Meta;
import org.fujizuka.protocol.StorageMessage.Reply;
import org.jspecify.annotations.Nullable;

/**
 * The names of one area. Those of the second layer are looked up on the submitter's disk at their
 * first use.
 */
final class Namespace {
  private final LaunchStorage storage;
  private final Area area;
  private final int node;
  private final Map<String, Inode> entries = new TreeMap<>();
  private final Map<String, Set<String>> children = new TreeMap<>();
  private final Map<Long, Inode> open = new TreeMap<>();
  private final Map<String, String> resolved = new TreeMap<>();
  private long bytes;
  private long created;

  Namespace(LaunchStorage storage, Area area, int node) {
    this.storage = storage;
    this.area = area;
    this.node = node;
    storage
        .listing(area, node)
        .forEach(entry -> enter(entry.path(), new Inode(entry.kind(), entry.attributes(), false)));
    bytes = entries.values().stream().mapToLong(Inode::size).sum();
  }

  static String parent(String path) {
    return path.substring(0, Math.max(0, path.lastIndexOf('/')));
  }

  private static String name(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** The entries of a directory that are known so far. */
  int entriesIn(String directory) {
    return children.getOrDefault(directory, Set.of()).size();
  }

  private Inode enter(String path, Inode inode) {
    entries.put(path, inode);
    Set<String> names = children.computeIfAbsent(parent(path), _ -> new TreeSet<>());
    if (inode.kind == Kind.ABSENT || path.isEmpty() || name(path).equals("..")) {
      names.remove(name(path));
    } else {
      names.add(name(path));
    }
    return inode;
  }

  private Inode find(String path) {
    Inode known = entries.get(path);
    if (known != null) {
      return known;
    }
    Inode parent = entries.get(parent(path));
    boolean onHost =
        !area.isTemporary()
            && (parent == null || (parent.kind == Kind.DIRECTORY && !parent.changed));
    HostAnswer host =
        onHost
            ? storage.host().ask(new HostQuestion(HostQuestion.Kind.STAT, area, node, path, 0, 0))
            : HostAnswer.failing(FileFault.ENOENT);
    if (host.fault() == FileFault.ENOENT) {
      return path.isEmpty()
          ? enter(path, new Inode(Kind.DIRECTORY, null, false))
          : new Inode(Kind.ABSENT, null, false);
    } else if (host.fault() != null) {
      throw new Refusal(host.fault());
    } else if (host.size() == FileResult.DIRECTORY) {
      return enter(path, new Inode(Kind.DIRECTORY, null, false));
    }
    long number = LaunchStorage.number(area + path, storage.order().serial());
    FileId id =
        storage.identify(area, number, Math.floorMod(number >> Integer.SIZE, storage.sioCount()));
    return enter(
        path, new Inode(Kind.FILE, new Attributes(id, path, host.size(), host.size(), 0), false));
  }

  private Inode find(String path, Kind kind) {
    Inode inode = find(path);
    if (kind == Kind.DIRECTORY && inode.kind == Kind.ABSENT && new Place(area, path).isStanding()) {
      return enter(path, new Inode(Kind.DIRECTORY, null, false));
    } else if (inode.kind != kind) {
      throw new Refusal(
          kind == Kind.ABSENT
              ? FileFault.EEXIST
              : switch (inode.kind) {
                case ABSENT -> FileFault.ENOENT;
                case DIRECTORY -> FileFault.EISDIR;
                case FILE -> FileFault.ENOTDIR;
              });
    }
    return inode;
  }

  /**
   * One file has one name here, by whichever symbolic links it is reached. {@code follows} is
   * whether the last may be one.
   */
  private String canonical(String path, boolean follows) {
    if (area.isTemporary() || path.isEmpty() || entries.containsKey(path)) {
      return path;
    }
    String directory = canonicalOnHost(parent(path));
    String named = directory.isEmpty() ? name(path) : directory + "/" + name(path);
    return !follows || entries.containsKey(named) ? named : canonicalOnHost(named);
  }

  private String canonicalOnHost(String path) {
    return path.isEmpty() || entries.containsKey(path)
        ? path
        : resolved.computeIfAbsent(
            path,
            _ ->
                storage
                    .host()
                    .ask(new HostQuestion(HostQuestion.Kind.RESOLVE, area, node, path, 0, 0))
                    .names()
                    .getFirst());
  }

  Reply apply(Meta given) {
    boolean follows =
        given.operation() != MetaOperation.UNLINK && given.operation() != MetaOperation.RENAME;
    Meta request =
        new Meta(
            given.operation(),
            given.area(),
            canonical(given.path(), follows),
            canonical(given.other(), false),
            given.file(),
            given.value(),
            given.caller());
    try {
      return switch (request.operation()) {
        case OPEN, CREATE, CREATE_NEW -> open(request);
        case STAT ->
            find(request.path()).kind == Kind.DIRECTORY
                ? reply(FileResult.DIRECTORY, null, null)
                : reply(0, find(request.path(), Kind.FILE), null);
        case UNLINK -> reply(0, null, unname(request.path(), find(request.path(), Kind.FILE)));
        case MKDIR -> makeDirectory(request.path());
        case RMDIR -> removeDirectory(request.path());
        case READDIR -> new Reply(null, 0, null, null, List.of(), list(request.path()));
        case RENAME -> rename(request.path(), request.other());
        default -> onOpenFile(request, requireNonNull(open.get(request.file())));
      };
    } catch (Refusal refusal) {
      return Reply.failing(refusal.fault);
    }
  }

  private static Reply reply(long value, @Nullable Inode inode, @Nullable Attributes freed) {
    return new Reply(null, value, inode == null ? null : inode.file(), freed, List.of(), List.of());
  }

  private Reply open(Meta request) {
    String path = request.path();
    if (request.operation() == MetaOperation.CREATE_NEW
        || (request.operation() == MetaOperation.CREATE && find(path).kind == Kind.ABSENT)) {
      find(parent(path), Kind.DIRECTORY);
      find(path, Kind.ABSENT);
      long number =
          LaunchStorage.number(area + "/" + node + "/" + ++created, ~storage.order().serial());
      enter(
          path,
          new Inode(
              Kind.FILE,
              new Attributes(storage.identify(area, number, (int) request.value()), "", 0, 0, 0),
              true));
    }
    Inode inode = find(path, Kind.FILE);
    inode.opens++;
    open.put(inode.file().id().number(), inode);
    return reply(0, inode, null);
  }

  private Reply onOpenFile(Meta request, Inode inode) {
    long size = inode.size();
    switch (request.operation()) {
      case TRUNCATE -> resize(inode, request.value());
      case APPEND -> resize(inode, size + request.value());
      case SYNC, CLOSE -> {
        if (request.value() >= 0) {
          resize(inode, Math.max(size, request.value()));
        }
      }
      case LOCK -> {
        inode.lockedBy = inode.lockedBy == Inode.UNLOCKED ? request.caller() : inode.lockedBy;
        return reply(inode.lockedBy == request.caller() ? 1 : 0, inode, null);
      }
      default -> {}
    }
    boolean closes = request.operation() == MetaOperation.CLOSE;
    if ((closes || request.operation() == MetaOperation.UNLOCK)
        && inode.lockedBy == request.caller()) {
      inode.lockedBy = Inode.UNLOCKED;
    }
    if (closes && --inode.opens == 0) {
      open.remove(request.file());
    }
    return reply(size, inode, release(inode));
  }

  private void resize(Inode inode, long size) {
    bytes += size - inode.size();
    inode.change(size);
  }

  /** The sizes of its files together. */
  long bytes() {
    return bytes;
  }

  /** For a node-local file, whose node knows of each write at once. */
  void grow(FileId file, long size) {
    Inode inode = requireNonNull(open.get(file.number()));
    Attributes old = inode.file();
    bytes += size - old.size();
    inode.attributes = new Attributes(file, old.origin(), old.keptBytes(), size, old.version());
    inode.changed = true;
  }

  private @Nullable Attributes unname(String path, Inode inode) {
    enter(path, new Inode(Kind.ABSENT, null, true));
    inode.named = false;
    return release(inode);
  }

  private @Nullable Attributes release(Inode inode) {
    if (inode.named || inode.opens > 0) {
      return null;
    }
    bytes -= inode.size();
    return inode.attributes;
  }

  private Reply makeDirectory(String path) {
    find(parent(path), Kind.DIRECTORY);
    find(path, Kind.ABSENT);
    enter(path, new Inode(Kind.DIRECTORY, null, true));
    return Reply.DONE;
  }

  private Reply removeDirectory(String path) {
    if (!list(path).isEmpty()) {
      throw new Refusal(FileFault.ENOTEMPTY);
    } else if (path.isEmpty()) {
      throw new Refusal(FileFault.EACCES);
    }
    enter(path, new Inode(Kind.ABSENT, null, true));
    return Reply.DONE;
  }

  private List<String> list(String path) {
    Inode directory = find(path, Kind.DIRECTORY);
    Set<String> names = new TreeSet<>(children.getOrDefault(path, Set.of()));
    if (!area.isTemporary() && !directory.changed) {
      storage
          .host()
          .ask(new HostQuestion(HostQuestion.Kind.LIST, area, node, path, 0, 0))
          .names()
          .stream()
          .filter(name -> !entries.containsKey(path.isEmpty() ? name : path + "/" + name))
          .forEach(names::add);
    }
    return List.copyOf(names);
  }

  private Reply rename(String from, String to) {
    Inode inode = find(from, Kind.FILE);
    find(parent(to), Kind.DIRECTORY);
    if (from.equals(to)) {
      return Reply.DONE;
    }
    Attributes freed = find(to).kind == Kind.ABSENT ? null : unname(to, find(to, Kind.FILE));
    enter(from, new Inode(Kind.ABSENT, null, true));
    enter(to, inode).changed = true;
    return reply(0, null, freed);
  }

  Remains.Listing listing() {
    return new Remains.Listing(
        area,
        node,
        List.copyOf(
            entries.entrySet().stream()
                .map(
                    each ->
                        new Remains.Entry(
                            each.getKey(),
                            each.getValue().kind,
                            each.getValue().attributes,
                            each.getValue().changed))
                .toList()));
  }

  /** Ends an operation before it has changed anything. */
  private static final class Refusal extends RuntimeException {
    private final FileFault fault;

    Refusal(FileFault fault) {
      super(null, null, false, false);
      this.fault = fault;
    }
  }
}
