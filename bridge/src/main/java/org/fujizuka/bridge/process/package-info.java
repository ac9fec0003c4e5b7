/**
 * The host's processes: starting them, sharing memory with them, and keeping them in virtual time.
 */
@NullMarked
package org.fujizuka.bridge.process;

import org.jspecify.annotations.NullMarked;
