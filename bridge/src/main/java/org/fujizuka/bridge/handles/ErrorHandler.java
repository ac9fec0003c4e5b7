package org.fujizuka.bridge.handles;

import org.fujizuka.bridge.abi.Abi;

/**
 * What an {@code MPI_Errhandler} stands for: a function of the process, or one of the two
 * constants.
 */
public record ErrorHandler(int handle, long function) {
  public static final ErrorHandler FATAL = new ErrorHandler(Abi.value("ERRORS_ARE_FATAL"), 0);
  public static final ErrorHandler RETURN = new ErrorHandler(Abi.value("ERRORS_RETURN"), 0);

  public boolean isPredefined() {
    return function == 0;
  }
}
