/** ACP, the ACE project's library of global memory and one-sided collectives. Public API. */
@NullMarked
package org.fujizuka.mpi.acp;

import org.jspecify.annotations.NullMarked;
