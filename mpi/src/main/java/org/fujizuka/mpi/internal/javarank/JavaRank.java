package org.fujizuka.mpi.internal.javarank;

import java.io.PrintStream;
import org.fujizuka.kernel.Fiber;
import org.jspecify.annotations.Nullable;

/** The state that a Java program would have to itself if each rank were a JVM of its own. */
public interface JavaRank extends Fiber.Owner {
  RankState state();

  /** What the program has put in place of {@code System.out} and {@code System.err}. */
  @Nullable PrintStream[] ownStreams();
}
