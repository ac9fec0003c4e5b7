/** Replays published measurements of the real machines, and gives the model's errors. */
@NullMarked
package org.fujizuka.tools.validate;

import org.jspecify.annotations.NullMarked;
