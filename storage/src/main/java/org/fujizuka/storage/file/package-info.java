/** Describes files without their bytes: paths, stripes, ranges and what a cache holds. Internal. */
@NullMarked
package org.fujizuka.storage.file;

import org.jspecify.annotations.NullMarked;
