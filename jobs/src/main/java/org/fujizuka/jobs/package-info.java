/** PJM: directives, allocation, rank placement, {@code mpiexec} lines and job files. Internal. */
@NullMarked
package org.fujizuka.jobs;

import org.jspecify.annotations.NullMarked;
