/** Replays published measurements of the real machine. */
@NullMarked
package org.fujizuka.cli.validation;

import org.jspecify.annotations.NullMarked;
