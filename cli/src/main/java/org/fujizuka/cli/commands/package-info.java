/** Fujizuka's own commands. Each parses its arguments, calls the Java API and prints. */
@NullMarked
package org.fujizuka.cli.commands;

import org.jspecify.annotations.NullMarked;
