/** The shape of the machine: axes, blocks of nodes, folding, routes, shelves and node IDs. */
@NullMarked
package org.fujizuka.config.torus;

import org.jspecify.annotations.NullMarked;
