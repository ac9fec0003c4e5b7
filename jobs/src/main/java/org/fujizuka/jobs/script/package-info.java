/** Reads a job script without running it: its directives, commands and variables. Internal. */
@NullMarked
package org.fujizuka.jobs.script;

import org.jspecify.annotations.NullMarked;
