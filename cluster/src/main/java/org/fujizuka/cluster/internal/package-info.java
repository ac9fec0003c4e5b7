/** Runs a job's launches on partitions and threads in this JVM. Internal. */
@NullMarked
package org.fujizuka.cluster.internal;

import org.jspecify.annotations.NullMarked;
