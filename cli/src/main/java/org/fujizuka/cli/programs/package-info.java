/** Finds, compiles, checks and loads the program that {@code mpiexec} names. */
@NullMarked
package org.fujizuka.cli.programs;

import org.jspecify.annotations.NullMarked;
