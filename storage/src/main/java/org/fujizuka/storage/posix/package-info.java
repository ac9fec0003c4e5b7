/** The C library, and the Linux structures and error numbers that file calls use. Internal. */
@NullMarked
package org.fujizuka.storage.posix;

import org.jspecify.annotations.NullMarked;
