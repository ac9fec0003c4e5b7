/** Requests, statuses, and the waits and tests on arrays of requests. */
@NullMarked
package org.fujizuka.mpi.internal.request;

import org.jspecify.annotations.NullMarked;
