package org.fujizuka.bridge.rank;

import java.nio.file.Path;
import java.util.function.ToLongFunction;
import org.fujizuka.bridge.process.ProcessMemory;
import org.fujizuka.bridge.process.SourceLines;

/** Finds the source line at which a rank's process is. {@code file} is its executable. */
record RankPlaces(Path file, SourceLines lines) {
  /**
   * Returns the line of the loop in which it computes, or else that of its call, or an empty text.
   *
   * @param locate calls the function of that name in the process
   */
  String find(
      long callSite, boolean computes, ProcessMemory memory, ToLongFunction<long[]> locate) {
    String loop = computes ? memory.text(locate.applyAsLong(new long[] {0, 0})) : "";
    long name = !loop.isEmpty() || callSite == 0 ? 0 : locate.applyAsLong(new long[] {callSite, 1});
    if (name == 0) {
      return loop;
    }
    String object = memory.text(name);
    return lines.before(
        object.isEmpty() ? file : Path.of(object), locate.applyAsLong(new long[] {callSite, 0}));
  }
}
