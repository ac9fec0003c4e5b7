/** The constants of a node's processor, memory pages, TNIs and links. */
@NullMarked
package org.fujizuka.config.hardware;

import org.jspecify.annotations.NullMarked;
