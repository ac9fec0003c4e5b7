/** Serves the progress of one JVM to Prometheus. */
@NullMarked
package org.fujizuka.cluster.metrics;

import org.jspecify.annotations.NullMarked;
