/** Unpacks and builds the headers, libraries and compiler wrappers that native programs need. */
@NullMarked
package org.fujizuka.bridge.toolchain;

import org.jspecify.annotations.NullMarked;
