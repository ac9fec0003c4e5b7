/** The TNIs and the links between them. */
@NullMarked
package org.fujizuka.actors.network;

import org.jspecify.annotations.NullMarked;
