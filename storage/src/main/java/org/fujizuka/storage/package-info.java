/**
 * LLIO and FEFS during one launch: each node's client, the SIOs, the GIOs and the FEFS servers.
 * Internal.
 */
@NullMarked
package org.fujizuka.storage;

import org.jspecify.annotations.NullMarked;
