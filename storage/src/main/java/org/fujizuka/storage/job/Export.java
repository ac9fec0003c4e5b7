package org.fujizuka.storage.job;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.fujizuka.config.BadInput;
import org.fujizuka.jobs.FileFaults;
import org.fujizuka.protocol.Remains.Entry;
import org.fujizuka.protocol.Remains.Kind;
import org.jspecify.annotations.Nullable;

/** Brings one area on the submitter's disk up to date after a launch. */
final class Export {
  private final Path top;

  /** Whether only contents are worth keeping, since no script sees the area. */
  private final boolean hidden;

  private final Map<String, Path> movedAside = new HashMap<>();
  private @Nullable BadInput firstFault;

  Export(Path top, boolean hidden) {
    this.top = top;
    this.hidden = hidden;
  }

  /** {@code changed} is in the order of its paths, and each file in it has a draft. */
  void run(List<Entry> changed, Map<String, Draft> drafts) {
    // Two files may have swapped names.
    changed.forEach(
        entry -> attempt(entry, _ -> moveAside(entry.path(), drafts.get(entry.path()))));
    changed
        .reversed()
        .forEach(entry -> attempt(entry, path -> clear(entry, path, drafts.get(entry.path()))));
    changed.forEach(entry -> attempt(entry, path -> make(entry, path, drafts.get(entry.path()))));
    // One file that the host refuses must not cost the others.
    if (firstFault != null) {
      throw firstFault;
    }
  }

  @FunctionalInterface
  private interface Step {
    void on(Path path) throws IOException;
  }

  private void attempt(Entry entry, Step step) {
    Path path = top.resolve(entry.path());
    try {
      step.on(path);
    } catch (IOException e) {
      firstFault = firstFault == null ? FileFaults.cannotWrite(path, e) : firstFault;
    }
  }

  private void moveAside(String name, @Nullable Draft draft) throws IOException {
    if (draft != null && !draft.origin().isEmpty() && !draft.origin().equals(name)) {
      Path aside =
          top.resolve(".fujizuka-" + ProcessHandle.current().pid() + "-" + movedAside.size());
      movedAside.put(name, Files.move(top.resolve(draft.origin()), aside));
    }
  }

  private void clear(Entry entry, Path path, @Nullable Draft draft) throws IOException {
    boolean stays =
        draft != null
            ? !Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)
                && (!hidden || draft.hasContents())
            : entry.kind() == Kind.DIRECTORY && Files.isDirectory(path);
    if (!stays && Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
      Files.delete(path);
    }
  }

  private void make(Entry entry, Path path, @Nullable Draft draft) throws IOException {
    if (entry.kind() == Kind.DIRECTORY && !hidden) {
      Files.createDirectories(path);
    } else if (draft != null && (!hidden || draft.hasContents())) {
      if (draft.origin().equals(entry.path())) {
        draft.writeTo(path);
      } else {
        replace(path, draft, movedAside.get(entry.path()));
      }
    }
  }

  /**
   * What has the name now stays until its successor is whole. A renamed file that cannot be put
   * there gets its old name back.
   */
  private void replace(Path path, Draft draft, @Nullable Path aside) throws IOException {
    if (aside == null && !draft.origin().isEmpty()) {
      return;
    }
    Path staged =
        aside != null
            ? aside
            : path.resolveSibling(".fujizuka-" + ProcessHandle.current().pid() + "-new");
    try {
      Files.createDirectories(requireNonNull(path.getParent()));
      draft.writeTo(staged);
      Files.move(staged, path, StandardCopyOption.REPLACE_EXISTING);
    } catch (IOException e) {
      if (aside != null) {
        Files.move(aside, top.resolve(draft.origin()));
      }
      Files.deleteIfExists(staged);
      throw e;
    }
  }
}
