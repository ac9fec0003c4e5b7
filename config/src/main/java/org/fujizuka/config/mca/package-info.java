/** The MCA parameters: their declarations, defaults and warnings. */
@NullMarked
package org.fujizuka.config.mca;

import org.jspecify.annotations.NullMarked;
