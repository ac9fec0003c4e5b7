/**
 * Runs one job script: takes its calls of mpiexec and of the site's commands, and answers them in
 * virtual time. Internal.
 */
@NullMarked
package org.fujizuka.runtime.script;

import org.jspecify.annotations.NullMarked;
