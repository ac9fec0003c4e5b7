/**
 * The entry point of the {@code fujizuka} command. Internal: the command line is what is public.
 */
@NullMarked
package org.fujizuka.cli;

import org.jspecify.annotations.NullMarked;
