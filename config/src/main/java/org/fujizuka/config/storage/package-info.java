/** The constants of LLIO and FEFS. */
@NullMarked
package org.fujizuka.config.storage;

import org.jspecify.annotations.NullMarked;
