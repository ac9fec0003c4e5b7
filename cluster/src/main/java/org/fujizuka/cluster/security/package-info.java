/** The certificates with which the JVMs of a cluster recognise each other. */
@NullMarked
package org.fujizuka.cluster.security;

import org.jspecify.annotations.NullMarked;
