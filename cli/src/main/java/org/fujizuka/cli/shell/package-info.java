/** The job script's shell, its processes, and the site commands that stand in on its path. */
@NullMarked
package org.fujizuka.cli.shell;

import org.jspecify.annotations.NullMarked;
