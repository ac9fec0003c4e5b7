/** Finds, compiles and loads the program that an mpiexec names. Internal. */
@NullMarked
package org.fujizuka.runtime.programs;

import org.jspecify.annotations.NullMarked;
