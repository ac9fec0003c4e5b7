package org.fujizuka.cli;

import picocli.CommandLine.Command;
import org.fujizuka.cli.programs.NativePrograms;

/** {@code fujizuka library}, which the compiler wrappers call at their first use. */
@Command(name = "library", hidden = true, description = "Make the MPI headers and the library.")
final class LibraryCommand implements Runnable {
  @Override
  public void run() {
    NativePrograms.library();
  }
}
