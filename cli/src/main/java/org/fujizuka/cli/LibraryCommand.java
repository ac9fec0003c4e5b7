package org.fujizuka.cli;

import org.fujizuka.cli.programs.NativePrograms;
import picocli.CommandLine.Command;

/** {@code fujizuka library}, which the compiler wrappers call at their first use. */
@Command(name = "library", hidden = true, description = "Make the MPI headers and the library.")
final class LibraryCommand implements Runnable {
  @Override
  public void run() {
    NativePrograms.library();
  }
}
