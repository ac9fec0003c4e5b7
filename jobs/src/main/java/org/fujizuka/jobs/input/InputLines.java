package org.fujizuka.jobs.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import org.fujizuka.config.input.BadInput;

/**
 * Reads a user's file of short lines, in bounded memory, with any line ends and with or without a
 * byte-order mark.
 */
public final class InputLines {
  /** Receives each line that is not blank, without its surrounding spaces. */
  @FunctionalInterface
  public interface Visitor {
    void line(int number, String text);
  }

  private static final long MOST_BYTES = 128 << 20;
  private static final int MOST_LINES = 8_000_000;
  private static final int MOST_CHARACTERS = 4096;

  private InputLines() {}

  /** {@code refusal} makes the exception for a problem, which starts with the line's number. */
  public static void read(Path file, Function<String, BadInput> refusal, Visitor visitor)
      throws IOException {
    if (Files.size(file) > MOST_BYTES || !Files.isRegularFile(file)) {
      throw refusal.apply("1: it is not a plain file of at most 128 MiB. Name one.");
    }
    try (Reader reader = new InputStreamReader(Files.newInputStream(file), UTF_8)) {
      StringBuilder line = new StringBuilder();
      char[] block = new char[1 << 16];
      int number = 1;
      for (int count = reader.read(block); count >= 0; count = reader.read(block)) {
        for (int at = 0; at < count; at++) {
          if (block[at] == 0) {
            throw refusal.apply(number + ": the file is binary or UTF-16. Save it as UTF-8.");
          } else if (line.length() > MOST_CHARACTERS || number > MOST_LINES) {
            throw refusal.apply(
                number
                    + ": a file has at most "
                    + MOST_LINES
                    + " lines of "
                    + MOST_CHARACTERS
                    + " characters. Shorten it.");
          } else if (block[at] == '\n') {
            visit(number++, line, visitor);
          } else if (block[at] == '\r') {
            visit(number, line, visitor);
          } else if (block[at] != '\uFEFF') {
            line.append(Character.isSpaceChar(block[at]) ? ' ' : block[at]);
          }
        }
      }
      visit(number, line, visitor);
    }
  }

  private static void visit(int number, StringBuilder line, Visitor visitor) {
    String text = line.toString().strip();
    line.setLength(0);
    if (!text.isEmpty()) {
      visitor.line(number, text);
    }
  }

  /** Reads a file that a command names. {@code what} says in a message what kind of file it is. */
  public static void read(Path file, String what, Visitor visitor) {
    try {
      read(file, problem -> new BadInput(file.getFileName() + ":" + problem), visitor);
    } catch (IOException e) {
      throw new BadInput(
          "cannot read the "
              + what
              + " "
              + file.getFileName()
              + ": "
              + FileErrors.reason(e)
              + ". Give its path from the command's working directory.");
    }
  }
}
