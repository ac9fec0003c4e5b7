/** The programs that {@code mpiexec builtin:NAME} runs, written against the public API alone. */
@NullMarked
package org.fujizuka.workloads;

import org.jspecify.annotations.NullMarked;
