package org.fujizuka.bridge.handles;

import org.fujizuka.mpi.Request;

/** What an {@code MPI_Request} stands for. Its errors are its communicator's. */
public record RequestObject(Request request, CommObject owner) {}
