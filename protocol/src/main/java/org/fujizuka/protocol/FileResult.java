package org.fujizuka.protocol;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a {@link FileCall} gives. With a fault, {@code texts} has its cause and remedy. */
public record FileResult(
    @Nullable FileFault fault, long value, byte @Nullable [] data, List<String> texts)
    implements RankMessage {
  /** The size of a directory. */
  public static final long DIRECTORY = -1;

  public static FileResult of(long value) {
    return new FileResult(null, value, null, List.of());
  }
}
