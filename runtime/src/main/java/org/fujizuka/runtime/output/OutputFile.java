package org.fujizuka.runtime.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.files.JobFiles;
import org.fujizuka.jobs.input.FileErrors;
import org.jspecify.annotations.Nullable;

/**
 * A file that an option names for writing. It replaces only an empty file or one of its own kind,
 * since a forgotten argument makes an option take the next file's name.
 */
public record OutputFile(Kind kind, Path file) {
  private static final int START_BYTES = 4096;

  /**
   * A kind of file is recognised by its first bytes. A suffix would not do, since input may be JSON
   * too.
   */
  public enum Kind {
    RESULT(
        "a result",
        "\\{\\s*\"format\"\\s*:\\s*\\d+,\\s*\"status\"\\s*:\\s*\"[a-z-]+\",\\s*\"nodes\""),
    SCALE_RESULT("a result of scale", "\\{\\s*\"format\"\\s*:\\s*\\d+,\\s*\"scaling\""),
    SCALE_TABLE("a table of scale", "shape,nodes,charged_nodes,ranks,status,"),
    PLOT("a plot of scale", "<svg [^>]*class=\"fujizuka-scale\""),
    REPORT("a report", "(?s)<!doctype html>.*<title>Fujizuka</title>"),
    TRACE("a trace", "\\{\"displayTimeUnit\":\"ns\",\"traceEvents\":\\["),
    SUMMARY("a summary", "<!-- Written by Fujizuka\\. -->"),
    TUNED("a script that tune has written", "(#!.*\n)?# Tuned by Fujizuka "),
    TUNE_DIFF("a diff of tune", "(?s)--- [^\n]*\n\\+\\+\\+ .*\n\\+# Tuned by Fujizuka "),
    TUNE_RESULT("a result of tune", "\\{\\s*\"format\"\\s*:\\s*\\d+,\\s*\"tuned_for\""),
    TABLE("a table of compare", "(.*,)?status,seconds,least_seconds,most_seconds,"),
    HOSTFILE("a hostfile", "(\\(\\d+(,\\d+){0,2}\\)\n)++(\\([\\d,]*\\)?)?\\z");

    private final String title;
    private final Pattern start;

    Kind(String title, String start) {
      this.title = title;
      this.start = Pattern.compile(start);
    }

    /** The file of this kind at a path, or nothing if the path is null. */
    public Stream<OutputFile> at(@Nullable Path file) {
      return Stream.ofNullable(file).map(given -> new OutputFile(this, given));
    }
  }

  /**
   * Checks the files and removes their old contents before a run. A mistyped path then costs no
   * run, and an old result cannot be taken for the new one.
   */
  public static void prepare(Stream<OutputFile> wanted, List<String> scripts) {
    List<OutputFile> outputs = wanted.toList();
    outputs.forEach(output -> output.check(scripts));
    if (outputs.stream().map(output -> AtomicFile.target(output.file)).distinct().count()
        < outputs.size()) {
      throw new BadUsage("Two options name the same file. Give each its own");
    }
    outputs.stream()
        .filter(output -> !AtomicFile.isStream(output.file))
        .forEach(output -> AtomicFile.target(output.file).toFile().delete());
  }

  public void check(List<String> scripts) {
    Path directory = AtomicFile.target(file).getParent();
    boolean writable =
        Files.exists(file)
            ? !Files.isDirectory(file) && Files.isWritable(file)
            : directory != null && Files.isDirectory(directory) && Files.isWritable(directory);
    if (file.toString().startsWith("-")) {
      throw new BadUsage("'" + file + "' stands where a file's name should. Give one before it");
    } else if (!writable
        || scripts.stream().anyMatch(script -> JobFiles.isSame(file, Path.of(script)))) {
      throw new BadUsage(
          "Cannot write "
              + file
              + ": name a file other than the script, in a directory that exists");
    } else if (!isReplaceable()) {
      throw new BadUsage(
          file + " is not " + kind.title + ", and would be lost. Name another file, or remove it");
    }
  }

  private boolean isReplaceable() {
    if (!Files.exists(file) || AtomicFile.isStream(file)) {
      return true;
    }
    try (InputStream in = Files.newInputStream(file)) {
      String start = new String(in.readNBytes(START_BYTES), UTF_8);
      return start.isEmpty() || kind.start.matcher(start).lookingAt();
    } catch (IOException e) {
      throw FileErrors.cannotWrite(file, e);
    }
  }

  /**
   * Writes the file. If another kind of file has that name, which the job may have made meanwhile,
   * this writes beside it and throws {@link BadInput}.
   */
  public void write(AtomicFile.Content content) {
    if (isReplaceable()) {
      AtomicFile.write(file, content);
      return;
    }
    Path beside = file;
    for (int number = 1; Files.exists(beside, LinkOption.NOFOLLOW_LINKS); number++) {
      beside = Path.of(file + "." + number);
    }
    AtomicFile.write(beside, content);
    throw new BadInput(
        file
            + " is not "
            + kind.title
            + " and would have been lost, so the output went to "
            + beside
            + ". Name another file.");
  }
}
