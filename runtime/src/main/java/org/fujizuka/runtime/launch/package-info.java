/** Describes a launch, which is one {@code mpiexec}: its ranks, their programs and its settings. */
@NullMarked
package org.fujizuka.runtime.launch;

import org.jspecify.annotations.NullMarked;
