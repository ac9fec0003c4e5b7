/**
 * The messages between actors, whose arrival time and addressee travel in the event that carries
 * them.
 */
@NullMarked
package org.fujizuka.protocol;

import org.jspecify.annotations.NullMarked;
