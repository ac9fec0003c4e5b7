/** What a partition reports when a launch has ended. */
@NullMarked
package org.fujizuka.protocol.result;

import org.jspecify.annotations.NullMarked;
