/** The groups of options that commands share, each of which becomes settings of the Java API. */
@NullMarked
package org.fujizuka.cli.options;

import org.jspecify.annotations.NullMarked;
