/** Machine presets, coordinates, folding, routes and MCA parameters. Internal. */
@NullMarked
package org.fujizuka.config;

import org.jspecify.annotations.NullMarked;
