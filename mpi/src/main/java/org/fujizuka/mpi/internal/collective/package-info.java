/** What a collective algorithm is and works with: its team, its operands, trees and segments. */
@NullMarked
package org.fujizuka.mpi.internal.collective;

import org.jspecify.annotations.NullMarked;
