/** ACP inside one process. Internal. */
@NullMarked
package org.fujizuka.mpi.internal.acp;

import org.jspecify.annotations.NullMarked;
