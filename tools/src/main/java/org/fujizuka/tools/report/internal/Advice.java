package org.fujizuka.tools.report.internal;

/**
 * Something to try, and the figures of this run that speak for it. A command stands in backquotes.
 */
record Advice(String title, String evidence, String remedy) {}
