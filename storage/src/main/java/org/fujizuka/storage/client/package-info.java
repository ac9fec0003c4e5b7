/** A compute node's LLIO client and page cache, which turn file calls into requests. Internal. */
@NullMarked
package org.fujizuka.storage.client;

import org.jspecify.annotations.NullMarked;
