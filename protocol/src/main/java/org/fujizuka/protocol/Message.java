package org.fujizuka.protocol;

/** Anything that is delivered to a node, a TNI, a gate or a rank. */
public sealed interface Message permits NodeMessage, TniMessage, GateMessage, RankMessage {}
