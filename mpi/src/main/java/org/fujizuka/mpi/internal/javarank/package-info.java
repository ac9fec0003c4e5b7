/** Gives each Java rank its own static fields, system properties and standard streams. */
@NullMarked
package org.fujizuka.mpi.internal.javarank;

import org.jspecify.annotations.NullMarked;
