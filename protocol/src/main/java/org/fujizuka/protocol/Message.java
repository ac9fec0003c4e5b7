package org.fujizuka.protocol;

/** Anything that is delivered to a node, a TNI, a gate, a rank or a storage server. */
public sealed interface Message
    permits NodeMessage, TniMessage, GateMessage, RankMessage, StorageMessage {}
