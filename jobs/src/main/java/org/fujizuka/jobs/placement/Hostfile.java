package org.fujizuka.jobs.placement;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.allocation.Shape;
import org.fujizuka.jobs.input.FileErrors;
import org.fujizuka.jobs.input.InputLines;
import org.fujizuka.jobs.pjsub.OptionValue;

/**
 * A {@code rank-map-hostfile}: one logical coordinate a line. Lines beyond those needed are only
 * counted.
 */
final class Hostfile {

  private final OptionValue setting;
  private final Path file;
  private final Shape shape;

  Hostfile(OptionValue setting, Path directory, Shape shape) {
    this.setting = setting;
    this.file = setting.path(directory);
    this.shape = shape;
  }

  /** Returns the positions in the file's order. Each position of the shape must be there once. */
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

  /** Returns the positions that get ranks in turn. The list is repeated if there are more ranks. */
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
    int[] found = {0};
    try {
      InputLines.read(
          file,
          problem -> setting.invalid(setting.value() + ":" + problem),
          (number, text) -> {
            if (!text.startsWith("#") && found[0]++ < wanted) {
              int position = position(text, number);
              if (++counts[position] > mostRepeats) {
                throw bad(number, text + " " + repeated);
              }
              positions.add(position);
            }
          });
    } catch (IOException e) {
      throw new BadInput(
          setting.line(),
          "[ERR.] PJM 0020 pjsub File open failed: "
              + setting.value()
              + " ("
              + FileErrors.reason(e)
              + "). Give the hostfile's path from the working directory.");
    }
    return positions.build().toArray();
  }

  private int position(String text, int number) {
    try {
      return shape.positionOf(text);
    } catch (BadInput mistake) {
      throw bad(number, mistake.getMessage());
    }
  }

  private BadInput bad(int number, String problem) {
    return setting.invalid(setting.value() + ":" + number + ": " + problem);
  }
}
