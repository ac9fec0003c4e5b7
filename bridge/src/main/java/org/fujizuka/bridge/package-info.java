/** Runs a C, C++ or Fortran program as a rank. */
@NullMarked
package org.fujizuka.bridge;

import org.jspecify.annotations.NullMarked;
