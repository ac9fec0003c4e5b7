/** Chooses where launches run: in this JVM, on local workers or on a cluster. */
@NullMarked
package org.fujizuka.cluster.hosts;

import org.jspecify.annotations.NullMarked;
