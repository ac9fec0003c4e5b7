package org.fujizuka.mpi.internal.process;

/** What every rank of a launch runs: a program's {@code main}, with its arguments bound. */
@FunctionalInterface
public interface RankProgram {
  void run() throws Throwable;
}
