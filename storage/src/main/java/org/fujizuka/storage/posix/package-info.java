/** Linux's own forms for files, which a file call's result carries as numbers and bytes. */
@NullMarked
package org.fujizuka.storage.posix;

import org.jspecify.annotations.NullMarked;
