package org.fujizuka.storage.disk;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.fujizuka.config.input.ByteText;
import org.fujizuka.config.storage.Area;
import org.fujizuka.storage.file.AreaPath;
import org.fujizuka.storage.posix.Errno;
import org.fujizuka.storage.posix.FileStat;
import org.fujizuka.storage.posix.Libc;

/**
 * Finds a path on the host name by name, as the kernel does. The kernel cannot do it alone, since a
 * link may lead to one of the site's paths. {@code site_paths.c} does the same for commands.
 */
final class PathWalk {
  private static final int MOST_LINKS = 40;
  private static final int ALL_MAY = 0b111_111_111;

  /** Directories whose contents differ from process to process. */
  private static final Set<String> OF_PROCESS = Set.of("/proc", "/dev", "/sys");

  private final HostTree tree;
  private final int node;
  private final Deque<String> names = new ArrayDeque<>();

  private final byte[] target = new byte[HostCalls.PATH_BYTES];
  private int links;
  private boolean crossedMount;

  PathWalk(HostTree tree, int node) {
    this.tree = tree;
    this.node = node;
  }

  static boolean isOfProcess(String path) {
    return OF_PROCESS.stream().anyMatch(root -> HostTree.isWithin(path, root));
  }

  /**
   * Returns the host's path, with no links in it. The file need not exist.
   *
   * @param follows whether to follow a link at the path's end
   * @param makes whether the directories that Fugaku would have are made on the way
   */
  String resolve(String start, String path, boolean follows, boolean makes) {
    if (path.contains("\0")) {
      throw new DiskFault(Errno.EINVAL, "no file can have this name. Use one with no NUL in it");
    } else if (path.isEmpty() || path.length() >= HostCalls.PATH_BYTES) {
      throw new DiskFault(path.isEmpty() ? Errno.ENOENT : Errno.ENAMETOOLONG);
    }
    String at = enter(start, path);
    while (!names.isEmpty()) {
      at = at.equals("/") ? mount(makes) : at;
      String name = names.isEmpty() ? "." : names.pop();
      if (name.equals("..")) {
        at = above(at);
      } else if (!name.equals(".")) {
        at = step(at, name, follows || !names.isEmpty(), makes);
      }
    }
    return at;
  }

  private String above(String directory) {
    FileStat stat = HostCalls.statOrNull(directory);
    if (stat != null && !stat.isDirectory()) {
      throw new DiskFault(Errno.ENOTDIR);
    }
    return tree.isPrivateRoot(directory) || directory.lastIndexOf('/') == 0
        ? "/"
        : AreaPath.parent(directory);
  }

  /** Resolves one name, and returns the path reached. */
  private String step(String at, String name, boolean follows, boolean makes) {
    String next = HostTree.child(at, name);
    if (OF_PROCESS.contains(next)) {
      return withRest(next);
    }
    long length = follows ? Libc.READLINK.attempt(next, target, target.length) : 0;
    if (length == -Errno.ENOENT.number && !names.isEmpty() && !(makes && make(next))) {
      return withRest(next);
    } else if (length > 0 && ++links > MOST_LINKS) {
      throw new DiskFault(Errno.ELOOP, "its links form a loop. Mend them");
    }
    return length > 0 ? enter(at, ByteText.of(Arrays.copyOf(target, (int) length))) : next;
  }

  /** Whether the walk has gone through a mount. */
  boolean hasCrossedMount() {
    return crossedMount;
  }

  /** Ends the walk, and leaves the names that remain to the kernel. */
  private String withRest(String path) {
    String whole = names.isEmpty() ? path : path + "/" + String.join("/", names);
    names.clear();
    return whole;
  }

  /**
   * Pushes a path's names in front of the remaining ones, and returns the directory where it
   * starts.
   */
  private String enter(String at, String path) {
    List.of(path.split("/", -1)).reversed().stream()
        .filter(name -> !name.isEmpty() && (names.isEmpty() || !name.equals(".")))
        .forEach(names::push);
    return path.startsWith("/") ? "/" : at;
  }

  /** At the root, consumes the names of a mount, if they match one, and returns its directory. */
  private String mount(boolean makes) {
    HostTree.Mount mount = tree.mountOf("/" + String.join("/", names), node);
    if (mount == null) {
      return "/";
    }
    mount.site().chars().filter(letter -> letter == '/').forEach(_ -> names.pop());
    crossedMount |= !mount.site().equals(mount.host());
    if (!mount.site().equals(mount.host())
        && (makes || names.isEmpty() || tree.isPrivateRoot(mount.host()))) {
      make(mount.host());
    }
    return mount.host();
  }

  boolean make(String directory) {
    if (tree.job().isEmpty()) {
      Libc.MKDIR.attempt(tree.root(Area.CACHE, 0), ALL_MAY);
    }
    return (tree.isPrivateRoot(directory) || tree.areaPathOf(directory).isGroupDirectory())
        && Libc.MKDIR.attempt(directory, ALL_MAY) == 0;
  }
}
