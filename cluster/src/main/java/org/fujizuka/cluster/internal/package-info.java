/** Runs a job's launches on partitions and threads, for one JVM and for workers alike. Internal. */
@NullMarked
package org.fujizuka.cluster.internal;

import org.jspecify.annotations.NullMarked;
