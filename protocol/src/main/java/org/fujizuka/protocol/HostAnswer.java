package org.fujizuka.protocol;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** To a {@link HostQuestion}. Data that ends early is followed by zeros. */
public record HostAnswer(@Nullable FileFault fault, long size, List<String> names, byte[] data)
    implements RunMessage {
  public static HostAnswer failing(FileFault fault) {
    return new HostAnswer(fault, 0, List.of(), new byte[0]);
  }
}
