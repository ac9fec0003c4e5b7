/**
 * The collectives' algorithms, one a file, as blocking sends and receives on packed bytes. Fujitsu
 * has published only the names and principles of its Tofu algorithms, so their patterns are ours.
 */
@NullMarked
package org.fujizuka.mpi.internal.collective;

import org.jspecify.annotations.NullMarked;
