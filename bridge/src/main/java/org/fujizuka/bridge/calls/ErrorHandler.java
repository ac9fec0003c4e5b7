package org.fujizuka.bridge.calls;

import org.fujizuka.bridge.abi.Abi;

/**
 * What an {@code MPI_Errhandler} stands for: a function of the process, or one of the two
 * constants.
 */
record ErrorHandler(int handle, long function) {
  static final ErrorHandler FATAL = new ErrorHandler(Abi.value("ERRORS_ARE_FATAL"), 0);
  static final ErrorHandler RETURN = new ErrorHandler(Abi.value("ERRORS_RETURN"), 0);

  boolean isPredefined() {
    return function == 0;
  }
}
