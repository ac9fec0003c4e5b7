/** Creates the storage servers and clients of a launch. Internal. */
@NullMarked
package org.fujizuka.storage;

import org.jspecify.annotations.NullMarked;
