/**
 * Every message between actors. Internal. A message's arrival time and addressee travel beside it,
 * in the event that carries it.
 */
@NullMarked
package org.fujizuka.protocol;

import org.jspecify.annotations.NullMarked;
