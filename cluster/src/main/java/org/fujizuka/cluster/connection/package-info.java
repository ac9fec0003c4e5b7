/** Ordered connections between the JVMs of a run, which detect every loss. */
@NullMarked
package org.fujizuka.cluster.connection;

import org.jspecify.annotations.NullMarked;
