/**
 * The public API for running a job from Java, starting at {@link org.fujizuka.cluster.Scenario}.
 */
@NullMarked
package org.fujizuka.cluster;

import org.jspecify.annotations.NullMarked;
