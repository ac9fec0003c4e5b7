/** Searches for the settings with which a job script is fastest, cheapest or uses least energy. */
@NullMarked
package org.fujizuka.tools.tune;

import org.jspecify.annotations.NullMarked;
