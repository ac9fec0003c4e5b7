package org.fujizuka.bridge.calls;

import org.fujizuka.bridge.abi.Abi;

/** What an {@code MPI_Errhandler} stands for: a function of the process, or one of the two constants. */
record ErrorHandler(long function) {
  static final ErrorHandler FATAL = new ErrorHandler(Abi.value("ERRORS_ARE_FATAL"));
  static final ErrorHandler RETURN = new ErrorHandler(Abi.value("ERRORS_RETURN"));

  boolean isPredefined() {
    return equals(FATAL) || equals(RETURN);
  }
}
