/** The script's processes on the host, and the stand-in commands that they call. Internal. */
@NullMarked
package org.fujizuka.runtime.shell;

import org.jspecify.annotations.NullMarked;
