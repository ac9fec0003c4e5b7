/** A JVM that joins a Pekko cluster and runs its share of the partitions. */
@NullMarked
package org.fujizuka.cluster.worker;

import org.jspecify.annotations.NullMarked;
