/** Virtual time, byte counts, and the units that a machine file may use. */
@NullMarked
package org.fujizuka.config.units;

import org.jspecify.annotations.NullMarked;
