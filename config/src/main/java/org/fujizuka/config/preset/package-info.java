/** Reads presets and machine files into constants, each marked with its source. */
@NullMarked
package org.fujizuka.config.preset;

import org.jspecify.annotations.NullMarked;
