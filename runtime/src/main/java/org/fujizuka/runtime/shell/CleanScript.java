package org.fujizuka.runtime.shell;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.fujizuka.jobs.files.Scratch;
import org.fujizuka.jobs.input.FileErrors;
import org.fujizuka.jobs.script.JobScript;

/** The file that the shell reads: the script, or a copy if that would trip it or is a pipe. */
public record CleanScript(Path path, boolean isCopy) {
  public static CleanScript of(JobScript script, Path scratch) {
    Path given = script.path().toAbsolutePath();
    boolean plain = Files.isRegularFile(given) && !given.startsWith("/dev");
    if (plain && !script.cleaned()) {
      return new CleanScript(given, false);
    }
    // Beside the script, so that it still finds its neighbours through $0.
    Path directory = plain && Files.isWritable(given.getParent()) ? given.getParent() : scratch;
    try {
      return new CleanScript(
          Files.write(
              Scratch.watch(Files.createTempFile(directory, ".fujizuka-", ".sh")), script.body()),
          true);
    } catch (IOException e) {
      throw FileErrors.cannotWrite(requireNonNull(directory), e);
    }
  }

  public void remove() {
    if (isCopy) {
      Scratch.remove(path);
    }
  }
}
