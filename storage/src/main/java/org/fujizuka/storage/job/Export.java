package org.fujizuka.storage.job;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
      throw FileFaults.cannotWrite(path, e);
    }
  }

  private void moveAside(String name, @Nullable Draft draft) throws IOException {
    if (draft != null && !draft.origin().isEmpty() && !draft.origin().equals(name)) {
      Path aside =
          top.resolve(".fujizuka-" + ProcessHandle.current().pid() + "-" + movedAside.size());
      movedAside.put(name, Files.move(top.resolve(draft.origin()), aside));
    }
  }

  private static void clear(Entry entry, Path path, @Nullable Draft draft) throws IOException {
    boolean stays =
        draft != null
            ? draft.origin().equals(entry.path())
            : entry.kind() == Kind.DIRECTORY && Files.isDirectory(path);
    if (!stays && Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
      Files.delete(path);
    }
  }

  private void make(Entry entry, Path path, @Nullable Draft draft) throws IOException {
    if (entry.kind() == Kind.DIRECTORY && !hidden) {
      Files.createDirectories(path);
    } else if (draft != null && (!hidden || draft.hasContents())) {
      Files.createDirectories(requireNonNull(path.getParent()));
      Path aside = movedAside.get(entry.path());
      if (aside != null) {
        Files.move(aside, path);
      }
      draft.writeTo(path);
    }
  }
}
