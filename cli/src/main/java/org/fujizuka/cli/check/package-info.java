/** Judges a script without running it. Internal. */
@NullMarked
package org.fujizuka.cli.check;

import org.jspecify.annotations.NullMarked;
