/**
 * What all actors of a partition share: the platform, the launches on it, and the actors'
 * addresses.
 */
@NullMarked
package org.fujizuka.actors.launch;

import org.jspecify.annotations.NullMarked;
