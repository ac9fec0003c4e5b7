package org.fujizuka.bridge.calls;

import org.fujizuka.mpi.Request;

/** What an {@code MPI_Request} stands for. Its errors are its communicator's. */
record Pending(Request request, CommObject owner) {}
