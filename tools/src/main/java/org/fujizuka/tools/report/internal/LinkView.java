package org.fujizuka.tools.report.internal;

import java.util.List;

/**
 * A launch's links on the page.
 *
 * @param mean for each direction, the load of the links that carried anything
 * @param busiest each with its name, its node's physical coordinates and its load
 */
record LinkView(
    List<String> directions, double[] mean, double[] most, List<List<String>> busiest) {}
