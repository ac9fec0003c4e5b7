package org.fujizuka.cli.shell;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.fujizuka.jobs.FileFaults;
import org.fujizuka.jobs.JobScript;
import org.fujizuka.jobs.Scratch;
import org.fujizuka.storage.Place;

/**
 * The file that the shell reads: the script, or a copy if that would trip it, names the site's
 * paths or is a pipe.
 */
public record CleanScript(Path path, boolean isCopy) {
  public static CleanScript of(JobScript script, SitePaths paths, Path scratch, Path jobDirectory) {
    String text = new String(script.body(), StandardCharsets.ISO_8859_1);
    byte[] body = paths.toHost(text).getBytes(StandardCharsets.ISO_8859_1);
    if (text.contains("/" + Place.SECOND)) {
      var _ = jobDirectory.resolve(Place.SECOND).toFile().mkdir();
    }
    Path given = script.path().toAbsolutePath();
    boolean plain = Files.isRegularFile(given) && !given.startsWith("/dev");
    if (plain && !script.cleaned() && Arrays.equals(body, script.body())) {
      return new CleanScript(given, false);
    }
    // Beside the script, so that it still finds its neighbours through $0.
    Path directory = plain && Files.isWritable(given.getParent()) ? given.getParent() : scratch;
    try {
      return new CleanScript(
          Files.write(Scratch.watch(Files.createTempFile(directory, ".fujizuka-", ".sh")), body),
          true);
    } catch (IOException e) {
      throw FileFaults.cannotWrite(requireNonNull(directory), e);
    }
  }

  public void remove() {
    if (isCopy) {
      Scratch.remove(path);
    }
  }
}
