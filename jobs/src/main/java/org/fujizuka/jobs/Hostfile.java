package org.fujizuka.jobs;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.fujizuka.config.BadInput;

/** A {@code rank-map-hostfile}: one logical coordinate a line. Only the lines needed are read. */
final class Hostfile {
  private static final long MAX_BYTES = 128 << 20;
  private static final Pattern COORDINATE = Pattern.compile("\\(\\d{1,9}(,\\d{1,9}){0,7}\\)");
  private static final Pattern BLANKS = Pattern.compile("[\\h\\x{FEFF}]+");

  private final Setting setting;
  private final Path file;
  private final Shape shape;

  Hostfile(Setting setting, Path directory, Shape shape) {
    this.setting = setting;
    this.file = directory.resolve(setting.value());
    this.shape = shape;
  }

  /** Every position of the shape once, in the file's order. */
  int[] byChip() {
    int[] positions =
        read(shape.count(), 1, "is repeated. List each node once, or use rank-map-bynode.");
    if (positions.length < shape.count()) {
      throw setting.invalid(
          "It lists "
              + positions.length
              + " of the "
              + shape.count()
              + " nodes. List them all, or use rank-map-bynode.");
    }
    return positions;
  }

  /** Positions to deal ranks to in turn, starting again at the end. */
  int[] byNode(int processes, int mostPerNode) {
    int[] positions =
        read(
            processes,
            mostPerNode,
            "gets more than " + mostPerNode + " processes. List it less often.");
    if (positions.length == 0) {
      throw setting.invalid("It lists no node. Write one coordinate a line.");
    }
    int[] counts = new int[shape.count()];
    for (int rank = 0; rank < processes; rank++) {
      if (++counts[positions[rank % positions.length]] > mostPerNode) {
        throw setting.invalid(
            "Starting the list again puts more than "
                + mostPerNode
                + " processes on a node. List more nodes.");
      }
    }
    return positions;
  }

  private int[] read(int wanted, int mostRepeats, String repeated) {
    IntStream.Builder positions = IntStream.builder();
    int[] counts = new int[shape.count()];
    try (BufferedReader reader =
        new BufferedReader(
            new InputStreamReader(Files.newInputStream(file), StandardCharsets.UTF_8))) {
      if (!Files.isRegularFile(file) || Files.size(file) > MAX_BYTES) {
        throw setting.invalid("A hostfile is a plain file of at most 128 MiB.");
      }
      int found = 0;
      int number = 0;
      for (String line = reader.readLine();
          line != null && found < wanted;
          line = reader.readLine()) {
        number++;
        String text = BLANKS.matcher(line).replaceAll("");
        if (!text.isEmpty()) {
          int position = position(text, number);
          if (++counts[position] > mostRepeats) {
            throw bad(number, text + " " + repeated);
          }
          positions.add(position);
          found++;
        }
      }
    } catch (IOException e) {
      throw new BadInput(
          setting.line(),
          "[ERR.] PJM 0020 pjsub File open failed: "
              + setting.value()
              + " ("
              + FileFaults.reason(e)
              + "). Give the hostfile's path from the working directory.");
    }
    return positions.build().toArray();
  }

  private int position(String text, int number) {
    if (text.indexOf('\0') >= 0) {
      throw bad(number, "the file is binary or UTF-16. Save it as UTF-8.");
    } else if (!COORDINATE.matcher(text).matches()) {
      throw bad(
          number, "this is not a coordinate. Write one a line, in parentheses, with no comment.");
    }
    int[] coordinates =
        Arrays.stream(text.substring(1, text.length() - 1).split(","))
            .mapToInt(Integer::parseInt)
            .toArray();
    if (coordinates.length != shape.dimensions()
        || IntStream.range(0, coordinates.length)
            .anyMatch(i -> coordinates[i] >= shape.length(i))) {
      throw bad(
          number,
          text
              + " is outside the shape "
              + shape
              + ". Give one number a dimension, counted from 0.");
    }
    return shape.position(coordinates);
  }

  private BadInput bad(int number, String problem) {
    return setting.invalid(setting.value() + ":" + number + ": " + problem);
  }
}
