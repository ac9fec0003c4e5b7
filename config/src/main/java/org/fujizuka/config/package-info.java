/**
 * The machine as data: {@code Machine} joins the records that the subpackages read from a preset.
 */
@NullMarked
package org.fujizuka.config;

import org.jspecify.annotations.NullMarked;
