package org.fujizuka.cli.commands;

import org.fujizuka.bridge.toolchain.Toolchain;
import picocli.CommandLine.Command;

/** {@code fujizuka library}, which the launcher calls to build the toolchain. */
@Command(name = "library", hidden = true, description = "Make the MPI headers and the library.")
public final class LibraryCommand implements Runnable {
  @Override
  public void run() {
    Toolchain.standard().mpiLibrary();
  }
}
