package org.fujizuka.jobs.allocation;

import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.pjsub.OptionValue;

/** A logical shape such as 4x6x16. Its positions are numbered with X changing fastest. */
public record Shape(int[] lengths) {
  private static final long HUGE = Integer.MAX_VALUE;
  private static final Pattern COORDINATE = Pattern.compile("\\(\\d{1,9}(,\\d{1,9}){0,7}\\)");

  public static Shape parse(OptionValue setting, String text, int maxDimensions) {
    String[] parts = text.toLowerCase(Locale.ROOT).split("x", -1);
    if (parts.length > maxDimensions
        || !Arrays.stream(parts).allMatch(part -> part.matches("\\d+"))) {
      throw setting.invalid(
          "A shape is up to " + maxDimensions + " whole numbers joined by x, such as 12 or 4x6.");
    }
    // The cast saturates, so a length of any size reaches the check against the limits.
    Shape shape =
        new Shape(Arrays.stream(parts).mapToInt(part -> (int) Double.parseDouble(part)).toArray());
    if (shape.count() == 0) {
      throw setting.below(1, "Every length must be at least 1.");
    }
    return shape;
  }

  public int dimensions() {
    return lengths.length;
  }

  public int length(int dimension) {
    return lengths[dimension];
  }

  /** Returns the number of positions, or {@code Integer.MAX_VALUE} if there are more. */
  public int count() {
    long count = 1;
    for (int length : lengths) {
      count = Math.min(HUGE, count * length);
    }
    return (int) count;
  }

  public int position(int[] coordinates) {
    int position = 0;
    for (int dimension = lengths.length - 1; dimension >= 0; dimension--) {
      position = position * lengths[dimension] + coordinates[dimension];
    }
    return position;
  }

  /** The position of a coordinate as a file has it, such as {@code (1, 0)}. */
  public int positionOf(String given) {
    String text = given.replace(" ", "").replace("\t", "");
    if (!COORDINATE.matcher(text).matches()) {
      throw new BadInput(
          "this is not a coordinate. Write one a line, in parentheses, with no comment.");
    }
    int[] coordinates =
        Arrays.stream(text.substring(1, text.length() - 1).split(","))
            .mapToInt(Integer::parseInt)
            .toArray();
    if (coordinates.length != dimensions()
        || IntStream.range(0, coordinates.length).anyMatch(i -> coordinates[i] >= length(i))) {
      throw new BadInput(
          text
              + " is outside the shape "
              + this
              + ". Give one number a dimension, counted from 0.");
    }
    return position(coordinates);
  }

  public int[] coordinates(int position) {
    return coordinates(position, IntStream.range(0, lengths.length).toArray());
  }

  /** The coordinates at a step of a walk on which {@code order[0]} changes fastest. */
  public int[] coordinates(int step, int[] order) {
    int[] coordinates = new int[lengths.length];
    int rest = step;
    for (int dimension : order) {
      coordinates[dimension] = rest % lengths[dimension];
      rest /= lengths[dimension];
    }
    return coordinates;
  }

  /** Formats the shape as PJM's reports do: {@code 12:2x3x2}, or a bare count in one dimension. */
  String counted() {
    return lengths.length == 1 ? toString() : count() + ":" + this;
  }

  @Override
  public String toString() {
    return Arrays.stream(lengths).mapToObj(Integer::toString).collect(Collectors.joining("x"));
  }
}
